import { useEffect, useId, useState } from 'react';
import type { ActivityQuery, ActivityWindow } from '../model/activity.ts';
import { engine } from './connection.ts';
import { mirrors } from './mirror.ts';
import { useViewMode } from './travel.ts';

/**
 * A live window on the feed, newest first; null until the first answer. The query may be a new
 * object on each render. After it changes, the old window stands until the new one arrives.
 */
export function useActivity(query: ActivityQuery): ActivityWindow | null {
  const id = useId();
  const mode = useViewMode();
  const [window, setWindow] = useState<ActivityWindow | null>(null);
  const stableQuery = useStable(query);

  useEffect(() => {
    mirrors[mode].windowListeners.set(id, setWindow);

    return () => {
      mirrors[mode].windowListeners.delete(id);
      void engine().unquery(mode, id);
    };
  }, [mode, id]);

  useEffect(() => {
    void engine().query(mode, id, stableQuery);
  }, [mode, id, stableQuery]);

  return window;
}

/** The same object for as long as its JSON is the same. */
function useStable<Value>(value: Value): Value {
  const [steady, setSteady] = useState(value);
  if (JSON.stringify(steady) === JSON.stringify(value)) return steady;

  setSteady(value);
  return value;
}
