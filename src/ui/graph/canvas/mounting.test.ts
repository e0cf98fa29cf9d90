import { describe, expect, it } from 'vitest';
import { MAX_MOUNTED_NODES } from '../folds.ts';
import { boundsOf } from '../layout/geometry.ts';
import { everyBranch, layOut, tree } from '../testing/graphs.ts';
import { chooseMounted } from './mounting.ts';

describe('mounting a large graph that is all unfolded', () => {
  const forest = tree(10_000, 100);
  const { points } = layOut(forest);

  const mountedIds = (window) =>
    chooseMounted(everyBranch(forest), points, window).map(({ branch }) => branch.node.id);

  it('stays within the limit even when all of it is in sight', () => {
    expect(mountedIds(boundsOf(points.values()))).toHaveLength(MAX_MOUNTED_NODES);
  });

  it('mounts what is in sight, and the far ends of its edges', () => {
    expect(mountedIds({ ...points.get('5001'), width: 1, height: 1 })).toEqual(['50', '5001']);
  });
});
