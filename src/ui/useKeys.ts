import { useEffect, useEffectEvent } from 'react';

/** Whether a key was pressed by itself, outside any field or dialog, and is not yet handled. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return false;

  const { target } = event;
  const typing = target instanceof Element && target.matches('input, textarea, select');

  return !typing && document.querySelector('dialog[open]') === null;
}

/** Calls `handle` for each key that could be a shortcut. */
export function useKeys(handle: (event: KeyboardEvent) => void, enabled = true): void {
  const onKey = useEffectEvent(handle);

  useEffect(() => {
    if (!enabled) return;

    function listener(event: KeyboardEvent): void {
      if (isShortcut(event)) onKey(event);
    }

    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [enabled]);
}
