import { type RefObject, useEffect, useEffectEvent } from 'react';
import { type Dropped, takeDrop } from '../open/takeDrop.ts';

/** Takes files dropped anywhere on the card that holds `inside`, before the app as a whole can. */
export function useCardDrop(
  inside: RefObject<HTMLElement | null>,
  onDrop: (dropped: Dropped[]) => void,
): void {
  const take = useEffectEvent(onDrop);

  useEffect(() => {
    const card = inside.current?.closest<HTMLElement>('[data-decision]');
    const stop = new AbortController();

    function claim(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;

      event.preventDefault();
      if (event.type === 'drop') take(takeDrop(event.dataTransfer));
    }

    card?.addEventListener('dragover', claim, { signal: stop.signal });
    card?.addEventListener('drop', claim, { signal: stop.signal });
    return () => stop.abort();
  }, [inside]);
}
