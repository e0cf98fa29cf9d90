import { type RefObject, useLayoutEffect } from 'react';
import { useScrollElement } from '../../../ui/ScrollArea.tsx';

const OPEN_CARD = '[data-state="pending"]';

/**
 * When a card leaves while it is scrolled part way, the next is shown from its head. Left alone,
 * the view would land in the middle of some other request, with its buttons and without its name.
 */
export function useLeaving(card: RefObject<HTMLElement | null>): void {
  const scroller = useScrollElement();

  useLayoutEffect(() => {
    const element = card.current;
    if (!element || !scroller) return undefined;

    return () => {
      const { top, bottom } = element.getBoundingClientRect();
      const edge = scroller.getBoundingClientRect().top;
      if (top >= edge || bottom <= edge) return;

      let next = element.nextElementSibling;
      while (next && !next.matches(OPEN_CARD)) next = next.nextElementSibling;

      const shown = next ?? element.parentElement;
      queueMicrotask(() => shown?.scrollIntoView());
    };
  }, [card, scroller]);
}
