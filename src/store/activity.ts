import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect, useId, useState } from 'react';
import type {
  Activity,
  ActivityFacets,
  ActivityFilter,
  ActivityQuery,
  ActivityWindow,
} from '../model/activity.ts';
import { engine } from './connection.ts';
import { mirrors } from './mirror.ts';
import { useTense, useTravel } from './travel.ts';

const FACETS_EVERY_MS = 10_000;

/**
 * A live window on the feed, newest first; null until the first answer. The query may be a new
 * object on each render. After it changes, the old window stands until the new one arrives.
 */
export function useActivity(query: ActivityQuery): ActivityWindow | null {
  const id = useId();
  const tense = useTense();
  const [window, setWindow] = useState<ActivityWindow | null>(null);
  const steadyQuery = useSteady(query);

  useEffect(() => {
    mirrors[tense].windowListeners.set(id, setWindow);

    return () => {
      mirrors[tense].windowListeners.delete(id);
      void engine().unquery(tense, id);
    };
  }, [tense, id]);

  useEffect(() => {
    void engine().query(tense, id, steadyQuery);
  }, [tense, id, steadyQuery]);

  return window;
}

/** One event in full. Its data is null if the event is not held. */
export function useEvent(key: string): UseQueryResult<Activity | null> {
  const tense = useTense();
  const moment = useTravel((travel) => travel?.at);

  return useQuery({
    queryKey: ['event', tense, moment, key],
    queryFn: () => engine().event(tense, key),
    gcTime: 0,
    // A link may be opened before the journal has been restored.
    refetchInterval: ({ state }) => state.data === null && 1000,
  });
}

export function useActivityFacets(): ActivityFacets | undefined {
  const tense = useTense();

  return useQuery({
    queryKey: ['facets', tense],
    queryFn: () => engine().facets(tense),
    refetchInterval: FACETS_EVERY_MS,
  }).data;
}

/** What matches, oldest first, as JSON Lines. */
export function exportActivity(filter: ActivityFilter): Promise<Blob> {
  return engine().exportActivity(useTravel.getState() ? 'past' : 'live', filter);
}

/** The same object for as long as its JSON is the same. */
function useSteady<Value>(value: Value): Value {
  const [steady, setSteady] = useState(value);
  if (JSON.stringify(steady) === JSON.stringify(value)) return steady;

  setSteady(value);
  return value;
}
