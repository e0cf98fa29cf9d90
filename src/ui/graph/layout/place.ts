import { DisjointSets } from '../disjointSets.ts';
import { layOutBlocks } from './blocks.ts';
import {
  type Box,
  boundsOf,
  COLUMN_GAP,
  COLUMN_PITCH,
  emptyLayout,
  type Layout,
  type LayoutEdge,
  type LayoutNode,
  type Point,
  paste,
  ROW_GAP,
  ROW_PITCH,
} from './geometry.ts';

export interface LayoutRequest {
  /** Parents before their children. */
  nodes: LayoutNode[];
  edges: LayoutEdge[];
  /** What is already on screen and must not move. */
  pinned: Layout;
  /** The canvas's width over its height. */
  aspect: number;
}

/** Gives every node a point. New children go beside their parents, and new trees underneath. */
export function place({ nodes, edges, pinned, aspect }: LayoutRequest): Layout {
  const layout = emptyLayout();
  const vacancies = new Vacancies();

  for (const { id } of nodes) {
    const point = pinned.points.get(id);
    if (point) layout.points.set(id, vacancies.take(point));
  }

  for (const { id } of edges) {
    const lane = pinned.lanes.get(id);
    if (lane !== undefined) layout.lanes.set(id, lane);
  }

  for (const { id, parentId } of nodes) {
    const parent = parentId === null ? undefined : layout.points.get(parentId);
    if (!parent || layout.points.has(id)) continue;

    layout.points.set(id, vacancies.takeFrom({ x: parent.x + COLUMN_PITCH, y: parent.y }));
  }

  const isLoose = (id: string): boolean => !layout.points.has(id);
  const blocks = layOutBlocks(
    nodes.filter(({ id }) => isLoose(id)),
    edges.filter(({ from, to }) => isLoose(from) && isLoose(to)),
  );

  const { x, y, height } = boundsOf(layout.points.values());
  paste(layout, pack(blocks, aspect), { x, y: height === 0 ? 0 : y + height + ROW_GAP });

  return layout;
}

/** A second stack stands where the first one's trees would grow, so a small graph has only one. */
const MIN_STACK_HEIGHT = 5 * ROW_PITCH;

/** Stacks blocks, starting a new stack to the right so that the whole is the canvas's shape. */
function pack(blocks: Layout[], aspect: number): Layout {
  const sized = blocks.map((block) => ({ block, box: boundsOf(block.points.values()) }));

  const area = sized.reduce(
    (sum, { box }) => sum + (box.width + COLUMN_GAP) * (box.height + ROW_GAP),
    0,
  );

  // Blocks of unequal width waste room, so taller stacks than the area suggests may fit better.
  const least = Math.max(MIN_STACK_HEIGHT, Math.sqrt(area / aspect));
  const tries = [1, 1.25, 1.5, 2].map((factor) => stack(sized, least * factor));

  function sizeOf({ points }: Layout): number {
    const { width, height } = boundsOf(points.values());
    return Math.max(width / aspect, height);
  }

  return tries.reduce((best, next) => (sizeOf(next) < sizeOf(best) ? next : best));
}

function stack(sized: { block: Layout; box: Box }[], stackHeight: number): Layout {
  const packed = emptyLayout();
  let [left, top, right] = [0, 0, 0];

  for (const { block, box } of sized) {
    if (top > 0 && top + box.height > stackHeight) [left, top] = [right, 0];

    paste(packed, block, { x: left - box.x, y: top - box.y });
    top += box.height + ROW_GAP;
    right = Math.max(right, left + box.width + COLUMN_GAP);
  }

  return packed;
}

/** The free rows of each column. A taken row is joined to the next, so its leader is free. */
class Vacancies {
  readonly #columns = new Map<number, DisjointSets<number>>();

  take(point: Point): Point {
    const rows = this.#rowsAt(point.x);

    for (const row of [Math.floor(point.y / ROW_PITCH), Math.ceil(point.y / ROW_PITCH)]) {
      rows.join(row, row + 1);
    }

    return point;
  }

  /** Takes the first free row at or below a point. */
  takeFrom({ x, y }: Point): Point {
    return this.take({ x, y: this.#rowsAt(x).leaderOf(Math.round(y / ROW_PITCH)) * ROW_PITCH });
  }

  #rowsAt(x: number): DisjointSets<number> {
    const rows = this.#columns.get(x) ?? new DisjointSets<number>();
    this.#columns.set(x, rows);

    return rows;
  }
}
