import { useEffect, useEffectEvent, useId, useState } from 'react';
import type { ActivityQuery, ActivityWindow } from '../model/activity.ts';
import { engine } from './connection.ts';
import { mirrors } from './mirror.ts';
import { shownWindows, snapshotWindows } from './snapshot.ts';
import { useViewMode } from './travel.ts';

/**
 * A live window on the feed, newest first; null until the first answer. The query may be a new
 * object on each render. After it changes, the old window stands until the new one arrives.
 */
export function useActivity(query: ActivityQuery): ActivityWindow | null {
  const id = useId();
  const mode = useViewMode();
  const key = JSON.stringify(query);
  const [window, setWindow] = useState((mode === 'live' && snapshotWindows.get(key)) || null);

  useEffect(() => {
    mirrors[mode].windowListeners.set(id, setWindow);

    return () => {
      mirrors[mode].windowListeners.delete(id);
      void engine().unquery(mode, id);
    };
  }, [mode, id]);

  const ask = useEffectEvent(() => void engine().query(mode, id, query));

  // biome-ignore lint/correctness/useExhaustiveDependencies: another query is the reason to run
  useEffect(() => ask(), [mode, key]);

  useEffect(() => {
    if (mode === 'live' && window) shownWindows.set(key, window);
    return () => void shownWindows.delete(key);
  }, [mode, key, window]);

  return window;
}
