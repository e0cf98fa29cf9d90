import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyPairs, everyBranch, forestOf, layOut } from '../testing/graphs.ts';
import { extentOf } from './extent.ts';
import { placedAmong } from './mounting.ts';
import { routeEdge } from './route.ts';

it('takes in the edges that lead back into the first column', () => {
  const property = fc.property(anyPairs, (pairs) => {
    const forest = forestOf(20, [[0, 1], [1, 0], ...pairs]);
    const layout = layOut(forest);
    const extent = extentOf([...placedAmong(everyBranch(forest), layout.points).values()], layout);

    for (const { from, to } of forest.edges.values()) {
      const { path } = routeEdge(layout.points.get(from), layout.points.get(to), false);
      const xs = [...path.matchAll(/[MLQ](\S+)/g)].map(([, x]) => Number(x));

      expect(Math.min(...xs)).toBeGreaterThanOrEqual(extent.x);
    }
  });

  fc.assert(property, { seed: 4, numRuns: 20 });
});
