import { type RefObject, useEffect, useState } from 'react';
import { useScrollElement } from '../../../ui/ScrollArea.tsx';

/** Which of a panel's lines, as they are wrapped, have been on screen. */
interface Reading {
  text: string;
  seen: boolean[];
}

/** A panel with new text is unread again. */
const readings = new WeakMap<Element, Reading>();

interface Unseen {
  /** Zero while the bar itself is out of sight. */
  count: number;
  /** Scrolls to the first of them. */
  show: () => void;
}

/** The lines of a card's commands and diffs that have not been on screen. `anchor` is in its bar. */
export function useUnseenLines(anchor: RefObject<HTMLElement | null>, text: string): Unseen {
  const scroller = useScrollElement();
  const [count, setCount] = useState(0);

  useEffect(() => {
    const bar = anchor.current?.closest('[data-pinned]');
    const card = bar?.closest('article');
    if (!bar || !card) return undefined;

    function look(): void {
      if (!bar || !card) return;

      const view = viewOf(scroller);
      const { top, bottom } = bar.getBoundingClientRect();
      const clear = { top: view.top, bottom: Math.min(view.bottom, top) };
      const unseen = panelsOf(card).flatMap((panel) =>
        read(panel, text, clear).filter((is) => !is),
      );

      // Once shown, the notice stays while the bar is scrolled away, so that the page holds still.
      const isBarInSight = top < view.bottom && bottom > view.top;
      setCount((shown) => (isBarInSight || shown > 0 ? unseen.length : 0));
    }

    // A card that is out of sight is not measured, however many there are.
    const onScreen = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) {
        resized.observe(card);
        document.addEventListener('scroll', look, true);
        window.addEventListener('resize', look);
      } else stopLooking();
    });
    const resized = new ResizeObserver(look);

    function stopLooking(): void {
      resized.disconnect();
      document.removeEventListener('scroll', look, true);
      window.removeEventListener('resize', look);
    }

    onScreen.observe(card);

    return () => {
      onScreen.disconnect();
      stopLooking();
    };
  }, [anchor, scroller, text]);

  function show(): void {
    const card = anchor.current?.closest('article');

    for (const panel of card ? panelsOf(card) : []) {
      const seen = readings.get(panel)?.seen ?? [];
      if (!seen.includes(false)) continue;

      // One line that was read stays in sight above the first that was not.
      const { top, height } = panel.getBoundingClientRect();
      const target = top + ((seen.indexOf(false) - 1) * height) / seen.length;

      (scroller ?? window).scrollBy({ top: target - viewOf(scroller).top });
      return;
    }
  }

  return { count, show };
}

interface Band {
  top: number;
  bottom: number;
}

function viewOf(scroller: HTMLElement | null): Band {
  const { top = 0, bottom = innerHeight } = scroller?.getBoundingClientRect() ?? {};
  return { top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
}

function panelsOf(card: Element): Element[] {
  return [...card.querySelectorAll('[data-exhibit] [data-lines]')];
}

/** Notes the lines of `panel` that lie within `clear`, and returns all that have been seen. */
function read(panel: Element, text: string, clear: Band): boolean[] {
  const style = getComputedStyle(panel);
  const [lineHeight = 1, padding = 0] = [style.lineHeight, style.paddingTop].map(Number.parseFloat);
  const { top, height } = panel.getBoundingClientRect();
  const length = Math.max(0, Math.round((height - 2 * padding) / lineHeight));

  const earlier = readings.get(panel);
  const before = earlier?.text === text ? earlier.seen : [];

  const seen = Array.from({ length }, (_, line) => {
    const lineTop = top + padding + line * lineHeight;

    // After a change of width, a line takes the state of the one that stood as far down.
    const wasSeen = before[Math.floor((line * before.length) / length)] === true;
    return wasSeen || (lineTop >= clear.top - 1 && lineTop + lineHeight <= clear.bottom + 1);
  });

  readings.set(panel, { text, seen });
  return seen;
}
