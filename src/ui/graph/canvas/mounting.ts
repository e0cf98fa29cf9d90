import { MAX_MOUNTED_NODES } from '../folds.ts';
import type { Branch } from '../forest.ts';
import { type Box, NODE_HEIGHT, NODE_WIDTH, type Point } from '../layout/geometry.ts';

export interface Mounted {
  branch: Branch;
  point: Point;
}

/**
 * Chooses the nodes to mount: all of a small graph; of a large one, those in the window from the
 * middle outwards, and the far ends of their edges, without which the edges could not be drawn.
 */
export function chooseMounted(
  shown: Branch[],
  points: ReadonlyMap<string, Point>,
  window: Box,
): Mounted[] {
  const placed = shown.flatMap((branch) => {
    const point = points.get(branch.node.id);
    return point ? [{ branch, point }] : [];
  });

  if (placed.length <= MAX_MOUNTED_NODES) return placed;

  const distance = ({ point }: Mounted): number =>
    Math.hypot(point.x - window.x - window.width / 2, point.y - window.y - window.height / 2);

  const inside = placed
    .filter(({ point }) => overlaps(point, window))
    .sort((one, other) => distance(one) - distance(other))
    .map(({ branch }) => branch);

  const wanted = new Set([
    ...inside.map(({ node }) => node.id),
    ...inside.flatMap(({ incoming }) => incoming.map(({ from }) => from)),
    ...inside.flatMap(({ children }) => [children[0], children.at(-1)].map((end) => end?.node.id)),
  ]);

  const chosen = new Set([...wanted].slice(0, MAX_MOUNTED_NODES));
  return placed.filter(({ branch }) => chosen.has(branch.node.id));
}

export function overlaps({ x, y }: Point, box: Box): boolean {
  return (
    x + NODE_WIDTH > box.x &&
    x < box.x + box.width &&
    y + NODE_HEIGHT > box.y &&
    y < box.y + box.height
  );
}
