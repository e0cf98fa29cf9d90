import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { route } from '../../sources/swarmd/rest/client.ts';
import { eventSchema } from '../../sources/swarmd/rest/event.ts';
import { historySchema } from '../../sources/swarmd/rest/sessions.ts';
import { type Stored, storedIn } from '../../sources/swarmd/rest/stored.ts';
import { transcriptOf } from '../../sources/swarmd/rest/transcript.ts';
import type { Transcript } from '../../sources/swarmd/rest/transcriptEntries.ts';
import { DAEMON, REFRESH_MS } from './client.ts';
import { daemon } from './connection.ts';

export { HISTORY_LIMIT } from '../../sources/swarmd/rest/sessions.ts';
export type { StoredValue } from '../../sources/swarmd/rest/stored.ts';
export * from '../../sources/swarmd/rest/transcriptEntries.ts';

/** However fast a session's events come, its history is read at most this often. */
const LEAST_INTERVAL_MS = 500;

/** `revision` is the session row's. Turns come with no event, so it is also read at intervals. */
export function useTranscript(sessionId: string, revision: number): UseQueryResult<Transcript> {
  const path = route(['sessions', sessionId, 'events']);

  return useQuery({
    queryKey: [DAEMON, path],
    queryFn: async ({ signal }) => ({
      transcript: transcriptOf(await daemon().get(path, historySchema, signal)),
      revision,
    }),
    refetchInterval: ({ state }) =>
      state.error === null && state.data?.revision !== revision ? LEAST_INTERVAL_MS : REFRESH_MS,
    select: ({ transcript }) => transcript,
  });
}

/** The parts of an event that are not on the stream. */
export function useStored(seq: number): UseQueryResult<Stored> {
  const path = route(['events', seq]);

  return useQuery({
    queryKey: [DAEMON, path],
    queryFn: async ({ signal }) => storedIn(await daemon().get(path, eventSchema, signal)),
    refetchOnWindowFocus: false,
    // A new database uses the same numbers for other events.
    gcTime: 0,
  });
}
