import fc from 'fast-check';
import { growForest, walk } from '../forest.ts';
import { emptyLayout } from '../layout/geometry.ts';
import { place } from '../layout/place.ts';

/** A forest of numbered nodes, from `[from, to]` pairs. */
export function forestOf(count, pairs) {
  return growForest(
    Array.from({ length: count }, (_, index) => ({ id: `${index}`, title: `${index}` })),
    pairs.map(([from, to], index) => ({ id: `e${index}`, from: `${from}`, to: `${to}` })),
  );
}

export function chain(count) {
  return forestOf(
    count,
    Array.from({ length: count - 1 }, (_, index) => [index, index + 1]),
  );
}

export function tree(count, fanOut) {
  return forestOf(
    count,
    Array.from({ length: count - 1 }, (_, index) => [Math.floor(index / fanOut), index + 1]),
  );
}

export function everyBranch(forest) {
  return walk(forest.roots, () => true);
}

export function layOut(forest, pinned = emptyLayout()) {
  const nodes = everyBranch(forest).map(({ node, parent }) => ({
    id: node.id,
    parentId: parent?.node.id ?? null,
  }));

  return place({ nodes, edges: [...forest.edges.values()], pinned, aspect: 2 });
}

/** Edges among 20 nodes, with loops, cycles, repeats and ends that do not exist. */
export const anyPairs = fc.array(fc.tuple(fc.nat(21), fc.nat(21)), { maxLength: 30 });
