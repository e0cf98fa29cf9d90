import { useCallback, useMemo, useState } from 'react';
import { type Folds, reveal, settleFolds } from './folds.ts';
import { type Branch, type Forest, growForest, walk } from './forest.ts';
import type { GraphProps, GraphSelection } from './types.ts';

/** The graph as it is folded just now. The canvas and the list both draw this. */
export interface Outline {
  forest: Forest;
  folds: Folds;
  /** In reading order. */
  shown: Branch[];
  /** The selected node, or the one that the selected edge leads to. */
  selectedId: string | null;
  toggle(id: string): void;
}

export function useOutline({ nodes, edges, selection }: GraphProps): Outline {
  const forest = useMemo(() => growForest(nodes, edges), [nodes, edges]);
  const [remembered, remember] = useState<Folds>(new Map());
  const [revealedId, setRevealedId] = useState<string | null>(null);

  const selected = selectedBranch(forest, selection);
  const selectedId = selected?.node.id ?? null;
  let folds = useMemo(() => settleFolds(forest, remembered), [forest, remembered]);

  // Only a new selection is revealed, so that the user can still fold it away.
  if (selectedId !== revealedId) {
    setRevealedId(selectedId);
    if (selected) folds = reveal(selected, folds);
  }

  if (folds !== remembered) remember(folds);

  const shown = useMemo(
    () => walk(forest.roots, ({ node }) => folds.get(node.id) === true),
    [forest, folds],
  );

  const toggle = useCallback((id: string): void => {
    remember((current) => new Map(current).set(id, !current.get(id)));
  }, []);

  return { forest, folds, shown, selectedId, toggle };
}

function selectedBranch(forest: Forest, selection?: GraphSelection | null): Branch | undefined {
  if (!selection) return undefined;

  const id = selection.kind === 'node' ? selection.id : forest.edges.get(selection.id)?.to;
  return id === undefined ? undefined : forest.branches.get(id);
}

export function isSelected(
  selection: GraphSelection | null | undefined,
  kind: GraphSelection['kind'],
  id: string,
): boolean {
  return selection?.kind === kind && selection.id === id;
}
