import {
  type ButtonHTMLAttributes,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useState,
  useSyncExternalStore,
} from 'react';
import { useScrollElement } from '../../../ui/ScrollArea.tsx';
import { useKeys } from '../../../ui/useKeys.ts';
import { isStrayTyping } from '../queue/keys.ts';
import { PressGuard } from './pressGuard.ts';

type PressHandlers = Pick<
  ButtonHTMLAttributes<HTMLButtonElement>,
  'onPointerDown' | 'onKeyDown' | 'onClick'
>;

interface GuardedPress {
  armed: boolean;
  /** A button's handlers. `onPress` is told whether the press was deliberate. */
  handlers(onPress: (deliberate: boolean) => void): PressHandlers;
}

/**
 * Guards the buttons in `bar` against a press that was meant for something else. `meaning` names
 * what a press would answer: when it changes, the wait starts again.
 */
export function usePressGuard(bar: RefObject<HTMLElement | null>, meaning: string): GuardedPress {
  const [guard] = useState(() => new PressGuard());
  const scroller = useScrollElement();
  const armed = useSyncExternalStore(guard.subscribe, guard.isArmed);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new meaning is itself the trigger
  useLayoutEffect(guard.disturb, [meaning]);
  useKeys((event) => isStrayTyping(event) && guard.disturb());
  useEffect(() => watchFocus(guard.disturb), [guard]);
  useEffect(() => watchPosition(bar.current, scroller, guard.disturb), [bar, scroller, guard]);

  return {
    armed,
    handlers: (onPress) => ({
      onPointerDown: () => guard.beginPress(),
      onKeyDown: (event) => {
        // A held Enter clicks at every repeat.
        if (event.repeat && event.key === 'Enter') event.preventDefault();
        if (!event.repeat) guard.beginPress();
      },
      onClick: (event) => onPress(guard.endPress({ begun: event.detail > 0 })),
    }),
  };
}

/** Reports that the window has just been brought forward. */
function watchFocus(onFocus: () => void): () => void {
  const watching = new AbortController();

  window.addEventListener('focus', onFocus, { signal: watching.signal });
  document.addEventListener('visibilitychange', onFocus, { signal: watching.signal });

  return () => watching.abort();
}

/** Reports that the bar has shifted, as when a card above it grows or a banner appears. */
function watchPosition(
  bar: HTMLElement | null,
  scroller: HTMLElement | null,
  onMoved: () => void,
): (() => void) | undefined {
  const card = bar?.closest('article');
  const queue = card?.parentElement;
  if (!bar || !card || !queue || !scroller) return undefined;

  // The bar is sticky, so its own offset would also change as the page scrolls.
  const measure = (): string => {
    const aboveBar = card.getBoundingClientRect().height - bar.getBoundingClientRect().height;
    return `${card.offsetTop + Math.round(aboveBar)} of ${scroller.offsetHeight}`;
  };

  let position = measure();

  const observer = new ResizeObserver(() => {
    if (measure() !== position) onMoved();
    position = measure();
  });

  for (const element of [card, queue, scroller, ...scroller.children]) observer.observe(element);
  return () => observer.disconnect();
}
