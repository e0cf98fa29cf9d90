import { type UseQueryResult, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import * as v from 'valibot';
import { ServerRefusal } from '../decisions/apiClient.ts';
import type { Activity, ActivityFilter, ActivityPage, ActivityRow } from '../model/activity.ts';
import { keyOf } from '../model/item.ts';
import { requestApi } from './requests.ts';
import { useLink } from './rows.ts';
import { useServerHistoryKey } from './serverHistoryKey.ts';
import { useViewMode } from './travel.ts';

/* The server's log of the bus. What is found there is shown, and never reaches the board. */

const PAGE_SIZE = 50;

const rowSchema = v.object({
  key: v.string(),
  id: v.string(),
  source: v.literal('graymatter'),
  at: v.number(),
  actor: v.object({ name: v.string(), agentKey: v.optional(v.string()) }),
  type: v.string(),
  summary: v.string(),
  project: v.nullable(v.string()),
  thread: v.nullable(v.string()),
  failed: v.boolean(),
});

const eventSchema = v.object({
  ...rowSchema.entries,
  shape: v.string(),
  flags: v.array(v.string()),
  evidence: v.array(v.string()),
  original: v.string(),
});

const pageSchema = v.object({
  items: v.array(rowSchema),
  cursor: v.nullable(v.number()),
  reachedAt: v.nullable(v.number()),
});

export interface StoredSearch {
  rows: ActivityRow[];
  /** How far back it has searched, once it has an answer. */
  reach: { at: number | null; isWhole: boolean } | undefined;
  isSearching: boolean;
  error: Error | null;
  showOlder: (() => void) | null;
  refresh(): void;
}

export function useHasStoredLog(): boolean {
  const isLive = useViewMode() === 'live';
  return (useLink('graymatter')?.offers.includes('older-events') ?? false) && isLive;
}

/** Whether any event from the bus could match. */
export function coversBus({ source = 'graymatter', unknown }: ActivityFilter): boolean {
  return source === 'graymatter' && unknown === undefined;
}

/** Goes on asking until it has a page of matches, or has searched the whole log. */
export function useStoredSearch(filter: ActivityFilter): StoredSearch {
  const query = queryOf(filter);
  const [asked, setAsked] = useState({ query, rows: PAGE_SIZE });

  const { data, error, isFetching, hasNextPage, fetchNextPage, refetch } = useInfiniteQuery({
    queryKey: [...(useServerHistoryKey() ?? []), 'activity', query],
    queryFn: ({ pageParam, signal }): Promise<ActivityPage> =>
      get(pageSchema, `v1/activity?${query}${pageParam && `&cursor=${pageParam}`}`, signal),
    initialPageParam: '',
    getNextPageParam: ({ cursor }) => cursor?.toString(),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });

  const rows = data?.pages.flatMap(({ items }) => items) ?? [];
  const last = data?.pages.at(-1);
  const wanted = asked.query === query ? asked.rows : PAGE_SIZE;
  const needsMore = hasNextPage && rows.length < wanted && error === null;

  useEffect(() => {
    if (needsMore && last && !isFetching) void fetchNextPage();
  }, [needsMore, last, isFetching, fetchNextPage]);

  return {
    rows,
    reach: last && { at: last.reachedAt, isWhole: last.cursor === null },
    isSearching: isFetching || needsMore,
    error,
    showOlder: hasNextPage ? () => setAsked({ query, rows: rows.length + PAGE_SIZE }) : null,
    refresh: () => void refetch(),
  };
}

/** One event in full. Its data is null if the server does not hold it, or this person may not read it. */
export function useStoredEvent(key: string): UseQueryResult<Activity | null> {
  const prefix = keyOf('graymatter', '');

  return useQuery({
    queryKey: [...(useServerHistoryKey() ?? []), 'event', key],
    queryFn: ({ signal }) =>
      get(eventSchema, `v1/activity/${encodeURIComponent(key.slice(prefix.length))}`, signal).catch(
        (error: unknown) =>
          error instanceof ServerRefusal && error.status === 404 ? null : Promise.reject(error),
      ),
    enabled: useHasStoredLog() && key.startsWith(prefix),
    gcTime: 0,
  });
}

function queryOf(filter: ActivityFilter): string {
  const { text, agent, project, type, thread, failedOnly } = filter;
  const [from, to] = [filter.from, filter.to].map((at) => at?.toString().replace(/^-.*/, '0'));
  const all = { q: text, agent, project, type, thread, from, to, failed: failedOnly && '1' };

  return String(
    new URLSearchParams(
      Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
  );
}

async function get<Reply>(
  schema: v.GenericSchema<unknown, Reply>,
  route: string,
  signal: AbortSignal,
): Promise<Reply> {
  const response = await requestApi().open(route, { signal });
  return v.parse(schema, await response.json());
}
