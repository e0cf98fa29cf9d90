import { useSyncExternalStore } from 'react';
import { getConfig } from './connection.ts';
import { useTravel } from './travel.ts';

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | null = null;
let second = Date.now();

function tick(): void {
  second = Date.now();
  for (const listener of listeners) listener();
}

/** One timer for every age on the page, so that they change together. */
function subscribe(listener: () => void): () => void {
  if (timer === null) {
    second = Date.now();
    timer = setInterval(tick, 1000);
  }

  listeners.add(listener);

  return () => {
    listeners.delete(listener);
    if (listeners.size > 0 || timer === null) return;

    clearInterval(timer);
    timer = null;
  };
}

/** The present by the console's clock, which `--now` holds still. */
export function getNow(): number {
  return getConfig().now ?? Date.now();
}

/** The present, once a second. Call it in the smallest component that needs it. */
export function useLiveNow(): number {
  return useSyncExternalStore(subscribe, () => getConfig().now ?? second);
}

/** As `useLiveNow`, but returns the replay's time during time travel. */
export function useNow(): number {
  const live = useLiveNow();
  return useTravel((travel) => travel?.at) ?? live;
}
