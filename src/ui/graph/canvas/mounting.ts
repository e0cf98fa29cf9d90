import { MAX_MOUNTED_NODES } from '../folds.ts';
import type { Branch } from '../forest.ts';
import { type Box, boundsOf, NODE_HEIGHT, NODE_WIDTH, type Point } from '../layout/geometry.ts';

/** Each mounted node costs a little in every frame of a pan, whether it is in sight or not. */
const MAX_MOUNTED_WHOLE = 80;

export interface Mounted {
  branch: Branch;
  point: Point;
}

/** The nodes that have a place so far, by id, in reading order. */
export type Placed = ReadonlyMap<string, Mounted>;

export function placedAmong(shown: Branch[], points: ReadonlyMap<string, Point>): Placed {
  const placed = new Map<string, Mounted>();

  for (const branch of shown) {
    const point = points.get(branch.node.id);
    if (point) placed.set(branch.node.id, { branch, point });
  }

  return placed;
}

/**
 * Chooses the nodes to mount: all of a small graph; of a large one, those in the window from the
 * middle outwards, then the ends of edges that cross it, without which they could not be drawn.
 */
export function chooseMounted(placed: Placed, window: Box): Mounted[] {
  const all = [...placed.values()];
  if (all.length <= MAX_MOUNTED_WHOLE) return all;

  const distance = ({ point }: Mounted): number =>
    Math.hypot(point.x - window.x - window.width / 2, point.y - window.y - window.height / 2);

  const inside = all
    .filter(({ point }) => isWithin(point, window))
    .sort((one, other) => distance(one) - distance(other));

  const crossing = all
    .flatMap((entry) => spansOf(entry, placed))
    .filter((ends) => overlap(boundsOf(ends.map(({ point }) => point)), window));

  const wanted = new Set([...inside, ...crossing.flat()]);
  const chosen = new Set([...wanted].slice(0, MAX_MOUNTED_NODES));

  return all.filter((entry) => chosen.has(entry));
}

/**
 * Sets of nodes that edges run between. A parent's edges share a trunk, which those to its highest
 * and lowest children draw whole.
 */
function spansOf(entry: Mounted, placed: Placed): Mounted[][] {
  const { children, incoming, parent } = entry.branch;
  const spans: Mounted[][] = [];

  for (const { from } of incoming) {
    const source = from === parent?.node.id ? undefined : placed.get(from);
    if (source) spans.push([source, entry]);
  }

  const below = children.flatMap(({ node }) => placed.get(node.id) ?? []);
  if (below.length === 0) return spans;

  const highest = below.reduce((one, other) => (other.point.y < one.point.y ? other : one));
  const lowest = below.reduce((one, other) => (other.point.y > one.point.y ? other : one));

  return [...spans, [entry, highest, lowest]];
}

/** Whether any of the node at a point is in a box. */
export function isWithin({ x, y }: Point, box: Box): boolean {
  return overlap({ x, y, width: NODE_WIDTH, height: NODE_HEIGHT }, box);
}

function overlap(one: Box, other: Box): boolean {
  return (
    one.x + one.width > other.x &&
    one.x < other.x + other.width &&
    one.y + one.height > other.y &&
    one.y < other.y + other.height
  );
}
