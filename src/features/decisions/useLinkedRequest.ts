import { type RefObject, useEffect } from 'react';
import { useHistoryState } from 'wouter/use-browser-location';
import { useRows } from '../../store/rows.ts';
import { useRouteId } from '../../ui/url.ts';
import { useSourcesLoading } from './queue/useSourcesLoading.ts';
import { reveal } from './reveal.ts';

interface LinkedRequest {
  id: string | null;
  /** Every source has loaded, and none has this request. */
  missing: boolean;
}

/** Brings the request that the address names into view, once for each visit to that address. */
export function useLinkedRequest(view: RefObject<HTMLElement | null>): LinkedRequest {
  const id = useRouteId('/decisions');
  const found = useRows('decisions').some((decision) => decision.id === id);
  const arriving = useSourcesLoading();

  // Going again to the address that is already on show changes nothing but this.
  const visit = useHistoryState<unknown>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new visit is itself the trigger
  useEffect(() => {
    if (id === null || !found) return;

    // A request that turns up late must not take the cursor from someone who is typing.
    if (document.activeElement?.matches('input, textarea')) return;

    const element = view.current?.querySelector<HTMLElement>(`[data-decision="${CSS.escape(id)}"]`);
    if (element instanceof HTMLDetailsElement) element.open = true;

    reveal(element);
  }, [view, id, found, visit]);

  return { id, missing: !arriving && !found };
}
