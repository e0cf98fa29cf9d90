import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_MOUNTED_NODES, reveal, settleFolds } from './folds.ts';
import { growForest, walk } from './forest.ts';
import { anyPairs, chain, everyBranch, forestOf, tree } from './testing/graphs.ts';

const shownIds = (forest, folds) =>
  walk(forest.roots, ({ node }) => folds.get(node.id)).map(({ node }) => node.id);

describe('a graph hung as a forest', () => {
  it('lists every node once and accounts for every edge, whatever the edges are', () => {
    fc.assert(
      fc.property(anyPairs, (pairs) => {
        const forest = forestOf(20, pairs);
        const branches = everyBranch(forest);

        expect(branches).toHaveLength(20);
        expect(new Set(branches).size).toBe(20);
        expect(branches.flatMap(({ incoming }) => incoming).length + forest.danglingEdges).toBe(
          pairs.length,
        );
      }),
      { seed: 1 },
    );
  });

  it('hangs a node under the first edge that leads to it', () => {
    const forest = forestOf(3, [
      [1, 2],
      [0, 2],
    ]);

    expect(forest.branches.get('2').parent.node.id).toBe('1');
  });

  it('draws the first of two nodes with one id', () => {
    const forest = growForest(
      [
        { id: 'a', title: 'first' },
        { id: 'a', title: 'second' },
      ],
      [],
    );

    expect(forest.roots.map(({ node }) => node.title)).toEqual(['first']);
  });

  it('takes a chain deeper than the call stack', () => {
    expect(chain(50_000).roots[0].descendants).toBe(49_999);
  });
});

describe('folding', () => {
  it('opens all of a small graph', () => {
    const forest = tree(MAX_MOUNTED_NODES, 3);

    expect(shownIds(forest, settleFolds(forest, new Map()))).toHaveLength(MAX_MOUNTED_NODES);
  });

  it('opens only the whole levels of a large graph that fit', () => {
    const forest = tree(10_000, 10);

    expect(shownIds(forest, settleFolds(forest, new Map()))).toHaveLength(1 + 10 + 100);
  });

  it('folds nothing away when nodes arrive', () => {
    const small = tree(200, 10);
    const folds = settleFolds(small, new Map());
    const large = tree(10_000, 10);

    expect(shownIds(large, settleFolds(large, folds))).toEqual(
      expect.arrayContaining(shownIds(small, folds)),
    );
  });

  it('comes to rest after one pass', () => {
    const forest = tree(10_000, 7);
    const folds = settleFolds(forest, new Map());

    expect(settleFolds(forest, folds)).toBe(folds);
  });

  it('reveals a node that is folded away', () => {
    const forest = tree(10_000, 10);
    const folds = reveal(forest.branches.get('9999'), settleFolds(forest, new Map()));

    expect(shownIds(forest, folds)).toContain('9999');
  });
});
