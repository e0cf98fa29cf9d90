import { type RefObject, useLayoutEffect, useRef } from 'react';

/** While `held`, keeps an element at least as tall as it last was, so that nothing below it rises. */
export function useHeldHeight(element: RefObject<HTMLElement | null>, held: boolean): void {
  const lastHeight = useRef(0);

  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;

    target.style.minHeight = held ? `${lastHeight.current}px` : '';
    if (held) return undefined;

    const observer = new ResizeObserver(() => {
      lastHeight.current = target.getBoundingClientRect().height;
    });

    observer.observe(target);
    return () => observer.disconnect();
  }, [element, held]);
}
