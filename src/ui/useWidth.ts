import { type RefObject, useLayoutEffect, useState } from 'react';

interface Width {
  rems: number;
  /** How many pixels a rem is, which the reader's font size decides. */
  remPixels: number;
}

function measureRem(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** A length in pixels that grows with the reader's font size, for rows of a fixed height. */
export function useRems(rems: number): number {
  const [remPixels] = useState(measureRem);
  return rems * remPixels;
}

/** An element's width, for layout that a container query cannot do alone. */
export function useWidth(element: RefObject<HTMLElement | null>): Width {
  const [width, setWidth] = useState<Width>({ rems: 0, remPixels: 16 });

  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;

    const measure = (): void => {
      const remPixels = measureRem();
      const rems = measured.getBoundingClientRect().width / remPixels;

      setWidth((known) => (known.rems === rems ? known : { rems, remPixels }));
    };

    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    measure();

    return () => observer.disconnect();
  }, [element]);

  return width;
}
