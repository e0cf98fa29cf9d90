import { type RefObject, useEffect, useRef } from 'react';
import { partId } from './Part.tsx';

/** Any of these means that the user is scrolling or interacting. */
const TAKING_OVER = ['wheel', 'pointerdown', 'keydown'];

/** Brings a part into view, and holds it there while the lists above it load. */
export function useScrollToPart(name: string | null): RefObject<HTMLDivElement | null> {
  const page = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (name === null || !page.current) return;

    const observer = new ResizeObserver(() =>
      document.getElementById(partId(name))?.scrollIntoView(),
    );

    function letGo(): void {
      observer.disconnect();
      for (const type of TAKING_OVER) removeEventListener(type, letGo);
    }

    observer.observe(page.current);
    for (const type of TAKING_OVER) addEventListener(type, letGo, { passive: true });

    return letGo;
  }, [name]);

  return page;
}
