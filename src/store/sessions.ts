import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import * as v from 'valibot';
import type { SourceId } from '../model/item.ts';
import type { Session } from '../model/session.ts';
import { eventSchema } from '../sessions/event.ts';
import { historySchema } from '../sessions/history.ts';
import { type Stored, storedIn } from '../sessions/stored.ts';
import { transcriptOf } from '../sessions/transcript.ts';
import type { Transcript } from '../sessions/transcriptEntries.ts';
import { route } from '../sources/swarmd/rest/client.ts';
import { DAEMON, REFRESH_MS } from './daemon/client.ts';
import { daemon } from './daemon/connection.ts';
import { requestApi } from './requests.ts';
import { sessionSources } from './sessionSources.ts';

/** A session, and where its events are kept. */
export interface SessionAddress {
  source: SourceId;
  id: string;
}

/** However fast a session's events come, its history is read at most this often. */
const LEAST_INTERVAL_MS = 500;

/** Turns come with no event, so it is also read at intervals. A session with no row is looked for. */
export function useTranscript(
  id: string,
  session: Session | undefined,
): UseQueryResult<Transcript & { address: SessionAddress }> {
  const sources = session ? [session.source] : sessionSources();
  const revision = session?.revision ?? 0;

  return useQuery({
    queryKey: [DAEMON, 'transcript', id, ...sources],
    async queryFn({ signal }) {
      const path = route(['sessions', id, 'events']);

      for (const source of sources) {
        const transcript = transcriptOf(await read(source, path, historySchema, signal));
        if (transcript.entries.length > 0)
          return { ...transcript, address: { source, id }, revision };
      }

      return { entries: [], partial: false, address: { source: 'swarmd', id } as const, revision };
    },
    refetchInterval: ({ state }) =>
      state.error === null && state.data?.revision !== revision ? LEAST_INTERVAL_MS : REFRESH_MS,
  });
}

/** The long parts of an event, which a history leaves out. */
export function useStored({ source, id }: SessionAddress, seq: number): UseQueryResult<Stored> {
  const path = route(source === 'swarmd' ? ['events', seq] : ['sessions', id, 'events', seq]);

  return useQuery({
    queryKey: [source, path],
    queryFn: async ({ signal }) => storedIn(await read(source, path, eventSchema, signal)),
    refetchOnWindowFocus: false,
    // A new database uses the same numbers for other events.
    gcTime: 0,
  });
}

async function read<Data>(
  source: SourceId,
  path: string,
  schema: v.GenericSchema<unknown, Data>,
  signal: AbortSignal,
): Promise<Data> {
  if (source === 'swarmd') return daemon().get(path, schema, signal);

  const response = await requestApi().open(path, { signal });
  return v.parse(schema, await response.json());
}
