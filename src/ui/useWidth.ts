import { type RefObject, useLayoutEffect, useState } from 'react';

interface Width {
  rems: number;
  /** How many pixels a rem is, which the reader's font size decides. */
  remPixels: number;
}

/** An element's width, for layout that a container query cannot do alone. */
export function useWidth(element: RefObject<HTMLElement | null>): Width {
  const [width, setWidth] = useState<Width>({ rems: 0, remPixels: 16 });

  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;

    const measure = (): void => {
      const remPixels = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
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
