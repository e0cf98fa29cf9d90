import { useEffect, useEffectEvent } from 'react';

/** Calls `handle` for each key pressed outside a field or dialog, with no Ctrl, Alt or Meta held. */
export function useKeys(handle: (event: KeyboardEvent) => void, enabled = true): void {
  const onKey = useEffectEvent(handle);

  useEffect(() => {
    if (!enabled) return;

    function listener(event: KeyboardEvent): void {
      if (event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return;
      if (isTyping(event.target) || document.querySelector('dialog[open]')) return;

      onKey(event);
    }

    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [enabled]);
}

function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('input, textarea, select');
}
