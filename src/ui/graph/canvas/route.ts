import {
  COLUMN_PITCH,
  NODE_HEIGHT,
  NODE_WIDTH,
  type Point,
  ROW_GAP,
  ROW_PITCH,
} from '../layout/geometry.ts';

const CORNER_RADIUS = 12;
const FOLD_BUTTON_OVERHANG = 10;

export const LONGEST_STUB = 40;

/** How far an edge runs from a node before it turns. It varies, so that neighbours' trunks differ. */
function stubAt({ y }: Point): number {
  return LONGEST_STUB - 6 * (3 - Math.abs(Math.round(y / ROW_PITCH) % 4));
}

export interface Route {
  path: string;
  /** Where the stretch that this edge has to itself begins. */
  labelAt: Point;
}

/**
 * An edge leaves a node's right side and enters a left side, which gives its direction. Edges that
 * fan out turn early and edges that converge turn late, so that each has a stretch of its own.
 */
export function routeEdge(from: Point, to: Point, converges: boolean, lane?: number): Route {
  const start = { x: from.x + NODE_WIDTH, y: from.y + NODE_HEIGHT / 2 };
  const end = { x: to.x, y: to.y + NODE_HEIGHT / 2 };
  const [early, late] = [start.x + stubAt(from), end.x - stubAt(to)];

  if (to.x - from.x === COLUMN_PITCH) {
    const x = converges ? late : early;

    return {
      path: roundedPath([start, { x, y: start.y }, { x, y: end.y }, end]),
      labelAt: converges ? { x: start.x + FOLD_BUTTON_OVERHANG, y: start.y } : { x, y: end.y },
    };
  }

  const y = lane ?? to.y - ROW_GAP / 2;
  const detour = [
    { x: early, y: start.y },
    { x: early, y },
    { x: late, y },
    { x: late, y: end.y },
  ];

  return { path: roundedPath([start, ...detour, end]), labelAt: { x: early, y } };
}

function roundedPath(points: Point[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];

    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${point.x} ${point.y}`;

    return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
  });

  return steps.join('');
}

/** Where a corner's curve meets the straight line to a neighbouring point. */
function towards(corner: Point, neighbour: Point): string {
  const step = (gap: number): number => Math.sign(gap) * Math.min(CORNER_RADIUS, Math.abs(gap) / 2);

  return `${corner.x + step(neighbour.x - corner.x)} ${corner.y + step(neighbour.y - corner.y)}`;
}
