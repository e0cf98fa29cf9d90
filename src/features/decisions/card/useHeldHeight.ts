import { type RefObject, useLayoutEffect, useRef } from 'react';

export type Phase = 'answerable' | 'unanswerable' | 'closed';

/** Keeps a card as tall as it was when it loses its buttons, so that nothing below it rises. */
export function useHeldHeight(card: RefObject<HTMLElement | null>, phase: Phase): void {
  const lastHeight = useRef(0);

  useLayoutEffect(() => {
    const element = card.current;
    if (!element) return undefined;

    element.style.minHeight = phase === 'answerable' ? '' : `${lastHeight.current}px`;

    const observer = new ResizeObserver(() => {
      lastHeight.current = element.getBoundingClientRect().height;
    });

    observer.observe(element);
    return () => observer.disconnect();
  }, [card, phase]);
}
