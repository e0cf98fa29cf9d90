import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Activity, ActivityFacets, ActivityFilter } from '../model/activity.ts';
import { engine } from './connection.ts';
import { useTravel, useViewMode } from './travel.ts';

const FACETS_EVERY_MS = 10_000;

/** One event in full. Its data is null if the event is not held. */
export function useEvent(key: string): UseQueryResult<Activity | null> {
  const mode = useViewMode();
  const replayAt = useTravel((travel) => travel?.at);

  return useQuery({
    queryKey: ['event', mode, replayAt, key],
    async queryFn() {
      const held = await engine().event(mode, key);
      if (held || mode === 'past') return held;

      return (await import('./daemon/events.ts')).fetchDaemonEvent(key);
    },
    gcTime: 0,
    // A link may be opened before the journal has been restored.
    refetchInterval: ({ state }) => state.data === null && 1000,
  });
}

export function useActivityFacets(): ActivityFacets | undefined {
  const mode = useViewMode();

  return useQuery({
    queryKey: ['facets', mode],
    queryFn: () => engine().facets(mode),
    refetchInterval: FACETS_EVERY_MS,
  }).data;
}

/** What matches, oldest first, as JSON Lines. */
export function exportActivity(filter: ActivityFilter): Promise<Blob> {
  return engine().exportActivity(useTravel.getState() ? 'past' : 'live', filter);
}
