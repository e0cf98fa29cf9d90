import type { Branch, Forest } from './forest.ts';

/** Whether each node that has children is open. */
export type Folds = ReadonlyMap<string, boolean>;

/** React Flow slows as it nears a thousand nodes, and nobody reads more than this at once. */
export const MAX_MOUNTED_NODES = 300;

/**
 * Opens new branches a level at a time, while all that shows stays within the limit. A branch
 * keeps its first setting, so no arrival folds away what someone is reading. Returns `folds`
 * itself if there was nothing to settle.
 */
export function settleFolds(forest: Forest, folds: Folds): Folds {
  const settled: [string, boolean][] = [];
  let level = forest.roots;
  let shown = level.length;

  while (level.length > 0) {
    const parents = level.filter((branch) => branch.children.length > 0);
    const fresh = parents.filter(({ node }) => !folds.has(node.id));
    const widest = parents.filter(({ node }) => folds.get(node.id) !== false);
    const fits = shown + childrenOf(widest).length <= MAX_MOUNTED_NODES;

    for (const { node } of fresh) settled.push([node.id, fits]);

    level = childrenOf(parents.filter(({ node }) => folds.get(node.id) ?? fits));
    shown += level.length;
  }

  if (settled.length === 0) return folds;

  return new Map([...folds, ...settled].filter(([id]) => forest.branches.has(id)));
}

/** Opens all that hides a branch. Returns `folds` itself if nothing did. */
export function reveal(branch: Branch, folds: Folds): Folds {
  const opened: [string, boolean][] = [];

  for (let above = branch.parent; above; above = above.parent) {
    if (!folds.get(above.node.id)) opened.push([above.node.id, true]);
  }

  return opened.length === 0 ? folds : new Map([...folds, ...opened]);
}

function childrenOf(parents: Branch[]): Branch[] {
  return parents.flatMap((parent) => parent.children);
}
