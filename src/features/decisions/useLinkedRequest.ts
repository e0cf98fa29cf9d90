import { useQuery } from '@tanstack/react-query';
import { type RefObject, useEffect } from 'react';
import { useHistoryState } from 'wouter/use-browser-location';
import { type Decision, isInPlay } from '../../model/decision.ts';
import { useRows } from '../../store/rows.ts';
import { useServerHistoryKey } from '../../store/serverHistoryKey.ts';
import { useRouteId } from '../../ui/url.ts';
import { bringIntoView } from './bringIntoView.ts';
import { fetchLinked } from './history/serverHistory.ts';
import { useSourcesLoading } from './queue/useSourcesLoading.ts';

interface LinkedRequest {
  id: string | null;
  decision: Decision | undefined;
  /** Every source has loaded, and neither they nor the server have this request. */
  missing: boolean;
  /** Why the server could not be asked. */
  error: Error | null;
}

/** Brings the request that the address names into view, once for each visit to that address. */
export function useLinkedRequest(view: RefObject<HTMLElement | null>): LinkedRequest {
  const id = useRouteId('/decisions');
  const held = namedBy(id, useRows('decisions'));
  const arriving = useSourcesLoading();
  const serverKey = useServerHistoryKey();

  const fetched = useQuery({
    queryKey: [...(serverKey ?? []), 'linked', id],
    queryFn: () => fetchLinked(id ?? ''),
    enabled: serverKey !== null && id !== null && held === undefined && !arriving,
    gcTime: 0,
  });

  const decision = held ?? namedBy(id, fetched.data ?? []);
  const isFound = decision !== undefined;

  // Going again to the address that is already on show changes nothing but this.
  const visit = useHistoryState<unknown>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new visit or a first find moves the page
  useEffect(() => {
    if (decision === undefined) return;

    // A request that turns up late must not take the cursor from someone who is typing.
    if (document.activeElement?.matches('input, textarea')) return;

    const selector = `[data-request="${CSS.escape(decision.requestId)}"]`;
    const element = view.current?.querySelector<HTMLElement>(selector);
    if (element instanceof HTMLDetailsElement) element.open = true;

    bringIntoView(element);
  }, [view, id, isFound, visit]);

  const missing = !arriving && !isFound && !fetched.isFetching;
  return { id, decision, missing, error: fetched.error };
}

/** A thread's id leads to its newest request that needs someone, or else to its newest. */
function namedBy(id: string | null, decisions: readonly Decision[]): Decision | undefined {
  const thread = decisions
    .filter((decision) => decision.id === id)
    .sort((a, b) => b.arrivedAt - a.arrivedAt);

  return decisions.find(({ requestId }) => requestId === id) ?? thread.find(isInPlay) ?? thread[0];
}
