import clsx from 'clsx';
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';

const MARGIN = 8;

interface ExplainedProps {
  meaning: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A term that gives its meaning on hover, on focus and on a tap. */
export function Explained({ meaning, className, children }: ExplainedProps): ReactNode {
  const [anchor, setAnchor] = useState<Element | null>(null);
  const id = useId();

  const show = ({ currentTarget }: { currentTarget: Element }): void => setAnchor(currentTarget);
  const hide = (): void => setAnchor(null);

  return (
    <span
      className={clsx('relative inline-flex min-w-0', className)}
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && hide()}
    >
      <button
        type="button"
        aria-describedby={anchor ? id : undefined}
        onPointerEnter={(event) => event.pointerType === 'mouse' && show(event)}
        onFocus={show}
        onClick={show}
        onBlur={hide}
        className="min-h-6 min-w-0 cursor-help! truncate -outline-offset-2"
      >
        {children}
      </button>
      {anchor && (
        <Tip id={id} anchor={anchor} onClose={hide}>
          {meaning}
        </Tip>
      )}
    </span>
  );
}

interface TipProps {
  id: string;
  anchor: Element;
  onClose: () => void;
  children: ReactNode;
}

/** In the top layer, so that no list clips it. Escape or a tap elsewhere closes it. */
function Tip({ id, anchor, onClose, children }: TipProps): ReactNode {
  const tip = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    const element = tip.current;
    if (!element) return;

    if (!element.matches(':popover-open')) element.showPopover();

    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = element;
    const fitsBelow = bottom + offsetHeight + MARGIN < innerHeight;

    element.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - offsetWidth - MARGIN))}px`;
    element.style.top = `${fitsBelow ? bottom : top - offsetHeight}px`;
  });

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };

    const closeIfOutside = ({ target }: Event): void => {
      if (!(target instanceof Node && anchor.parentElement?.contains(target))) onClose();
    };

    document.addEventListener('pointerdown', closeIfOutside, options);
    document.addEventListener('wheel', closeIfOutside, options);
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && onClose(), options);

    return () => listening.abort();
  }, [anchor, onClose]);

  return (
    <span
      ref={tip}
      id={id}
      role="tooltip"
      popover="manual"
      className="wrap-anywhere w-max max-w-[min(22rem,100vw-1rem)] whitespace-normal border-2 border-frame-alt bg-panel px-3 py-2 font-normal text-text"
    >
      {children}
    </span>
  );
}
