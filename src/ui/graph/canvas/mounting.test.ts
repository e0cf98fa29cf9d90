import { describe, expect, it } from 'vitest';
import { MAX_MOUNTED_NODES } from '../folds.ts';
import { boundsOf } from '../layout/geometry.ts';
import { everyBranch, layOut, tree } from '../testing/graphs.ts';
import { chooseMounted, placedAmong } from './mounting.ts';

describe('mounting a large graph that is all unfolded', () => {
  const forest = tree(10_000, 100);
  const { points } = layOut(forest);

  const mountedIds = (window) =>
    chooseMounted(placedAmong(everyBranch(forest), points), window).map(
      ({ branch }) => branch.node.id,
    );

  it('stays within the limit even when all of it is in sight', () => {
    expect(mountedIds(boundsOf(points.values()))).toHaveLength(MAX_MOUNTED_NODES);
  });

  it('mounts what is in sight, with its parent and the ends of their trunk', () => {
    const window = { ...points.get('5050'), width: 1, height: 1 };

    expect(mountedIds(window)).toEqual(['50', '5001', '5050', '5100']);
  });

  it('draws a trunk that crosses the window although none of its nodes is in sight', () => {
    const { x, y } = points.get('5050');

    expect(mountedIds({ x: x - 50, y, width: 1, height: 1 })).toEqual(['50', '5001', '5100']);
  });
});
