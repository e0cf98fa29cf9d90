import { type Box, boundsOf, type Layout, ROW_GAP } from '../layout/geometry.ts';
import type { Mounted } from './mounting.ts';
import { LONGEST_STUB } from './route.ts';

/** The space that these nodes take up, with the edges that come into them from behind. */
export function extentOf(nodes: Mounted[], { points, lanes }: Layout): Box {
  const box = boundsOf(nodes.map(({ point }) => point));
  let [left, top, bottom] = [box.x, box.y, box.y + box.height];

  for (const { branch, point } of nodes) {
    for (const { id, from } of branch.incoming) {
      if ((points.get(from)?.x ?? -Infinity) < point.x) continue;

      const lane = lanes.get(id) ?? point.y - ROW_GAP / 2;
      left = Math.min(left, point.x - LONGEST_STUB);
      top = Math.min(top, lane);
      bottom = Math.max(bottom, lane);
    }
  }

  return { x: left, y: top, width: box.x + box.width - left, height: bottom - top };
}
