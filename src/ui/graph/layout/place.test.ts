import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { growForest } from '../forest.ts';
import { anyPairs, chain, forestOf, layOut } from '../testing/graphs.ts';
import { boundsOf, COLUMN_PITCH, NODE_HEIGHT, NODE_WIDTH } from './geometry.ts';

function overlapping({ points }) {
  const all = [...points.values()];

  return all.filter((one, index) =>
    all
      .slice(index + 1)
      .some(({ x, y }) => Math.abs(one.x - x) < NODE_WIDTH && Math.abs(one.y - y) < NODE_HEIGHT),
  );
}

describe('placing nodes', () => {
  it('gives every node a place of its own, whatever the edges are', () => {
    fc.assert(
      fc.property(anyPairs, (pairs) => {
        const layout = layOut(forestOf(20, pairs));

        expect(layout.points.size).toBe(20);
        expect(boundsOf(layout.points.values()).height).toBeLessThan(Infinity);
        expect(overlapping(layout)).toEqual([]);
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it('moves no placed node for an arrival, and puts no arrival on top of one', () => {
    fc.assert(
      fc.property(anyPairs, (pairs) => {
        const before = layOut(forestOf(10, pairs));
        const after = layOut(forestOf(20, pairs), before);

        for (const [id, point] of before.points) expect(after.points.get(id)).toEqual(point);
        expect(after.points.size).toBe(20);
        expect(overlapping(after)).toEqual([]);
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  it('puts a join to the right of all that leads to it', () => {
    const { points, lanes } = layOut(
      forestOf(3, [
        [0, 2],
        [0, 1],
        [1, 2],
      ]),
    );

    expect(['0', '1', '2'].map((id) => points.get(id).x / COLUMN_PITCH)).toEqual([0, 1, 2]);
    expect([...lanes.keys()]).toEqual(['e0']);
  });

  it('packs unconnected nodes to the shape of the canvas', () => {
    const { width, height } = boundsOf(layOut(forestOf(1000, [])).points.values());

    expect(width / height).toBeCloseTo(2, 0);
  });

  it('lays out a very deep chain', () => {
    expect(layOut(chain(10_000)).points.get('9999').x).toBe(9999 * COLUMN_PITCH);
  });

  it('takes ids that are also the names of object properties', () => {
    const ids = ['__proto__', 'constructor', 'toString'];
    const edges = ids.map((from, index) => ({ id: from, from, to: ids[(index + 1) % 3] }));
    const forest = growForest(
      ids.map((id) => ({ id, title: id })),
      edges,
    );

    expect([...layOut(forest).points.keys()].sort()).toEqual(ids);
  });
});
