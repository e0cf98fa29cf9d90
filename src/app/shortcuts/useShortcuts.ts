import { useEffect, useEffectEvent, useRef } from 'react';
import { useLocation } from 'wouter';
import { showOverlay } from '../../store/overlays.ts';
import { useSettings } from '../../store/settings.ts';
import { isShortcut } from '../../ui/useKeys.ts';
import { VIEWS } from '../views.ts';

/** How long "g" waits for the key of a view. */
const CHORD_MS = 1500;

/** The keys that work on every view. */
export function useShortcuts(): void {
  const [, navigate] = useLocation();
  const singleKeys = useSettings((settings) => settings.shortcuts);
  const chordUntil = useRef(0);

  /** Returns whether the key was ours. */
  const handle = useEffectEvent((event: KeyboardEvent): boolean => {
    if (event.key === 'k' && (event.ctrlKey || event.metaKey)) {
      showOverlay({ kind: 'palette' });
      return true;
    }

    if (!singleKeys || !isShortcut(event)) return false;

    const inChord = event.timeStamp < chordUntil.current;
    chordUntil.current = event.key === 'g' ? event.timeStamp + CHORD_MS : 0;

    if (inChord) {
      const view = VIEWS.find((each) => each.key === event.key);
      if (view) navigate(view.route);
    } else if (event.key === '?') {
      showOverlay({ kind: 'help' });
    } else if (event.key === '/') {
      search();
    } else {
      return false;
    }

    return true;
  });

  useEffect(() => {
    // In the capture phase, so that the second key of "g a" never reaches a view as its own "a".
    const listener = (event: KeyboardEvent): void => {
      if (handle(event)) event.preventDefault();
    };

    addEventListener('keydown', listener, { capture: true });
    return () => removeEventListener('keydown', listener, { capture: true });
  }, []);
}

function search(): void {
  const field = document.querySelector<HTMLInputElement>('main input[type="search"]');

  if (field) field.focus();
  else showOverlay({ kind: 'palette' });
}
