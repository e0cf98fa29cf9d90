import { useQuery } from '@tanstack/react-query';
import { createContext, type RefObject, useEffect } from 'react';
import * as v from 'valibot';
import { MAX_CARDS_READ, type Readers, readersSchema } from '../../../decisions/readers.ts';
import { useConfig } from '../../../store/config.ts';
import { requestApi } from '../../../store/requests.ts';
import { useViewMode } from '../../../store/travel.ts';

const ROUTE = 'v1/readers';
const REFRESH_MS = 4000;

/** Tells this tab from the same person's others. */
const PAGE = crypto.getRandomValues(new Uint32Array(2)).join('-');

const NOBODY: Readers['readers'] = [];

export const ReadersContext = createContext(NOBODY);

/** Tells the server which of the cards in `list` are on screen, and returns who else has them open. */
export function useReaders(
  list: RefObject<HTMLElement | null>,
  hasCards: boolean,
): Readers['readers'] {
  const { server, readOnly } = useConfig();
  const enabled = useViewMode() === 'live' && server !== undefined && hasCards;

  // A hidden tab stops asking, and so its entries lapse.
  const { data, isError } = useQuery({
    queryKey: [ROUTE],
    async queryFn() {
      const response = await (readOnly ? requestApi().open(ROUTE) : report(inSight(list.current)));
      return v.parse(readersSchema, await response.json()).readers;
    },
    enabled,
    refetchInterval: REFRESH_MS,
    gcTime: 0,
  });

  useEffect(() => {
    if (!enabled || readOnly) return undefined;

    // If this is lost, the entries lapse by themselves.
    return () => void report([]).catch(() => {});
  }, [enabled, readOnly]);

  return enabled && !isError && data ? data : NOBODY;
}

function report(requests: string[]): Promise<Response> {
  return requestApi().open(ROUTE, {
    method: 'PUT',
    body: JSON.stringify({ page: PAGE, requests }),
  });
}

function inSight(list: HTMLElement | null): string[] {
  return [...(list?.querySelectorAll('article') ?? [])]
    .filter((card) => {
      const { top, bottom } = card.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    })
    .flatMap((card) => card.dataset.request ?? [])
    .slice(0, MAX_CARDS_READ);
}
