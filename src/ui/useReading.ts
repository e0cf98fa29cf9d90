import { type RefObject, useEffect, useState } from 'react';
import { useScrollElement } from './ScrollArea.tsx';

/** Whether the user is reading a list: it is scrolled, under the pointer or has keyboard focus. */
export function useReading(list: RefObject<HTMLElement | null>): boolean {
  const scroller = useScrollElement();
  const [reading, setReading] = useState(false);

  useEffect(() => {
    const element = list.current;
    if (!element || !scroller) return;

    const listening = new AbortController();
    const options = { signal: listening.signal };
    let pointing = false;

    const update = (): void => {
      setReading(pointing || scroller.scrollTop > 0 || element.matches(':has(:focus-visible)'));
    };

    const point = ({ type }: PointerEvent): void => {
      pointing = type !== 'pointerleave';
      update();
    };

    // Not `pointerenter`, which also fires when a list appears under a resting pointer.
    element.addEventListener('pointermove', point, options);
    element.addEventListener('pointerdown', point, options);
    element.addEventListener('pointerleave', point, options);
    element.addEventListener('focusin', update, options);
    element.addEventListener(
      'focusout',
      ({ relatedTarget }) => {
        if (!(relatedTarget instanceof Node && element.contains(relatedTarget))) update();
      },
      options,
    );
    scroller.addEventListener('scroll', update, options);

    return () => listening.abort();
  }, [list, scroller]);

  return reading;
}
