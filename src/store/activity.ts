import { useEffect, useId, useState } from 'react';
import type { ActivityQuery, ActivityWindow } from '../model/activity.ts';
import { engine } from './connection.ts';
import { mirrors } from './mirror.ts';
import { useTense } from './travel.ts';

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

/** The same object for as long as its JSON is the same. */
function useSteady<Value>(value: Value): Value {
  const [steady, setSteady] = useState(value);
  if (JSON.stringify(steady) === JSON.stringify(value)) return steady;

  setSteady(value);
  return value;
}
