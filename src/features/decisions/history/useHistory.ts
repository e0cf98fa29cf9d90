import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useRows } from '../../../store/rows.ts';
import { useServerHistoryKey } from '../../../store/serverHistoryKey.ts';
import { historyOf, lastKnownAt } from './records.ts';
import { fetchAll, fetchPage, type ServerPage } from './serverHistory.ts';

const PAGE_SIZE = 100;

/** After a failure, or while requests are withheld: the server or its bus may come back. */
const ASK_AGAIN_MS = 10_000;

/** All that matches a search. `withheld` says why the server kept some requests back. */
export interface WholeHistory {
  decisions: Decision[];
  withheld: string | null;
}

export interface PagedHistory extends WholeHistory {
  /** How many are known to match, and whether the server has more. */
  count: number;
  isCountWhole: boolean;
  isLoading: boolean;
  error: Error | null;
  showOlder: (() => void) | null;
  whole(): Promise<WholeHistory>;
}

/** The server's history a page at a time, with what only this browser holds merged in. */
export function useHistory(query: string): PagedHistory {
  const held = useRows('decisions');
  const serverKey = useServerHistoryKey();
  const [limit, setLimit] = useState(PAGE_SIZE);

  const server = useInfiniteQuery({
    queryKey: [...(serverKey ?? []), 'pages', query],
    queryFn: ({ pageParam, signal }) => fetchPage(query, pageParam, signal),
    initialPageParam: '',
    getNextPageParam: ({ cursor }) => cursor,
    enabled: serverKey !== null,
    gcTime: 0,
    refetchInterval: ({ state }) =>
      state.error || state.data?.pages[0]?.withheld ? ASK_AGAIN_MS : false,
  });

  const pages = server.data?.pages;
  const { decisions, withheld } = useMemo(
    () => merged(held, pages ?? [], query),
    [held, pages, query],
  );

  // What the page holds from before the last fetched request would hide the gap above it.
  const oldest = server.hasNextPage ? pages?.flatMap((page) => page.decisions).at(-1) : undefined;
  const unbroken = oldest
    ? decisions.filter((each) => lastKnownAt(each) >= lastKnownAt(oldest))
    : decisions;

  function showOlder(): void {
    setLimit(limit + PAGE_SIZE);
    if (server.hasNextPage && unbroken.length < limit + PAGE_SIZE) void server.fetchNextPage();
  }

  return {
    decisions: unbroken.slice(0, limit),
    withheld,
    count: decisions.length,
    isCountWhole: !server.hasNextPage,
    isLoading: server.isLoading,
    error: server.error,
    showOlder: server.hasNextPage || unbroken.length > limit ? showOlder : null,
    whole: async () => merged(held, serverKey ? await fetchAll(query) : [], query),
  };
}

function merged(held: Decision[], pages: ServerPage[], query: string): WholeHistory {
  const fetched = pages.flatMap(({ decisions }) => decisions);
  const withheld = pages.find((page) => page.withheld !== null)?.withheld ?? null;

  return { decisions: historyOf(held, fetched, query), withheld };
}
