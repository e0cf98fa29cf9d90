import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type ComponentProps,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useScrollElement } from './ScrollArea.tsx';

const OVERSCAN_ROWS = 8;

interface VirtualListProps extends Omit<ComponentProps<'ul'>, 'children'> {
  count: number;
  /** In pixels. Every row has this height, unless `measured`, when it is a first guess. */
  rowHeight: number;
  measured?: boolean;
  /** Keep its identity steady, with useCallback, if the rows are measured. */
  keyOf: (index: number) => string | number;
  /** Told which rows are mounted: from `start` up to but not including `end`. */
  onRange?: (start: number, end: number) => void;
  children: (index: number) => ReactNode;
}

/** A list that mounts only the rows in sight. It scrolls with the nearest `ScrollArea`. */
export function VirtualList(props: VirtualListProps): ReactNode {
  const { count, rowHeight, measured = false, keyOf, onRange, children, ...list } = props;
  const scroller = useScrollElement();
  const element = useRef<HTMLUListElement>(null);
  const scrollMargin = useOffsetWithin(element, scroller);

  const virtualizer = useVirtualizer({
    count,
    scrollMargin,
    overscan: OVERSCAN_ROWS,
    useFlushSync: false,
    getScrollElement: () => scroller,
    // Mounting must leave the scroll position where it is.
    initialOffset: () => scroller?.scrollTop ?? 0,
    estimateSize: () => rowHeight,
    getItemKey: measured ? keyOf : undefined,
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: the sizes are cached until told
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);

  const rows = virtualizer.getVirtualItems();
  const start = rows[0]?.index ?? 0;
  const end = start + rows.length;

  useEffect(() => onRange?.(start, end), [onRange, start, end]);

  return (
    <ul
      {...list}
      ref={element}
      style={{ position: 'relative', height: virtualizer.getTotalSize() }}
    >
      {rows.map(({ index, start: top }) => (
        <li
          key={keyOf(index)}
          ref={measured ? virtualizer.measureElement : undefined}
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={count}
          // A row that takes the focus is scrolled clear of a sticky heading.
          className="absolute inset-x-0 [&_a]:scroll-mt-16"
          style={{ top: top - scrollMargin, height: measured ? undefined : rowHeight }}
        >
          {children(index)}
        </li>
      ))}
    </ul>
  );
}

/** How far down the scrolled content an element starts. */
function useOffsetWithin(
  element: { current: HTMLElement | null },
  scroller: HTMLElement | null,
): number {
  const [offset, setOffset] = useState(0);

  useLayoutEffect(() => {
    if (!scroller) return;

    const measure = (): void => {
      const top = element.current?.getBoundingClientRect().top ?? 0;
      setOffset(Math.round(top - scroller.getBoundingClientRect().top + scroller.scrollTop));
    };

    // Whatever grows above the list also grows one of the list's ancestors.
    const observer = new ResizeObserver(measure);

    for (let at = element.current; at && at !== scroller; at = at.parentElement) {
      observer.observe(at);
    }

    measure();
    return () => observer.disconnect();
  }, [element, scroller]);

  return offset;
}
