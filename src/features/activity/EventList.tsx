import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { ActivityFilter, ActivityRow, ActivityWindow } from '../../model/activity.ts';
import { useRows } from '../../store/rows.ts';
import { coversBus, useHasStoredLog } from '../../store/storedActivity.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount, formatDateTime, plural } from '../../ui/format.ts';
import { useScrollElement } from '../../ui/ScrollArea.tsx';
import { Empty, Loading } from '../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../ui/url.ts';
import { useWidth } from '../../ui/useWidth.ts';
import { VirtualList } from '../../ui/VirtualList.tsx';
import { EventRow } from './EventRow.tsx';
import { countSet } from './filterInUrl.ts';
import { StoredEvents } from './StoredEvents.tsx';
import { useFeed } from './useFeed.ts';

/** In rem. The width is Tailwind's `@xl`, below which a row takes two lines. */
const ONE_LINE_WIDTH = 36;
const ROW_HEIGHT = { oneLine: 2, twoLines: 3.25 };

interface EventListProps {
  filter: ActivityFilter;
  selectedKey: string | null;
}

export function EventList({ filter, selectedKey }: EventListProps): ReactNode {
  const { window, frozen, hold, resume, showRows } = useFeed(filter);
  const query = useQueryString();
  const isAlsoStored = useHasStoredLog() && coversBus(filter);
  const scroller = useScrollElement();
  const element = useRef<HTMLDivElement>(null);
  const { rems, remPixels } = useWidth(element);

  const onScroll = useEffectEvent((): void => {
    const top = element.current?.getBoundingClientRect().top ?? 0;
    hold('scrolled', top < (scroller?.getBoundingClientRect().top ?? 0));
  });

  useEffect(() => {
    const listener = (): void => onScroll();

    scroller?.addEventListener('scroll', listener, { passive: true });
    return () => scroller?.removeEventListener('scroll', listener);
  }, [scroller]);

  /** A press takes the focus from the list, which would turn Resume into Pause before its click. */
  function keepHolding(): void {
    if (frozen) hold('paused', true);
  }

  function toggle(): void {
    if (frozen) {
      resume();
      scroller?.scrollTo({ top: 0 });
    } else {
      hold('paused', true);
    }
  }

  const rowAt = (index: number): ActivityRow | undefined => window?.rows[index - window.offset];
  const height = rems < ONE_LINE_WIDTH ? ROW_HEIGHT.twoLines : ROW_HEIGHT.oneLine;
  const search = query.size > 0 ? `?${query}` : '';

  return (
    <div ref={element}>
      <div className="sticky -top-2 z-10 flex items-center justify-between gap-3 border-line border-b bg-ground py-1.5 sm:-top-4">
        <span className="text-muted">
          {window && countSet(filter) > 0 && `${formatCount(window.matching)} of `}
          {window && `${plural(window.held, 'event')} held`}
          {frozen && window && (
            <span className="text-attention"> · paused, {formatCount(window.newer)} newer</span>
          )}
        </span>
        <Button small onPointerDown={keepHolding} onClick={toggle} className="w-24">
          {frozen ? 'Resume' : 'Pause'}
        </Button>
      </div>

      {window && countSet(filter) > 0 && (
        <Reach reach={window.reach} isAlsoStored={isAlsoStored} hasMatches={window.matching > 0} />
      )}
      {window === null && <Loading />}
      {window?.matching === 0 && <Empty>{whyEmpty(window.held, filter)}</Empty>}

      {window?.matching === 0 && countSet(filter) > 0 && isAlsoStored && (
        <StoredEvents filter={filter} selectedKey={selectedKey} />
      )}

      <VirtualList
        aria-label="Events, newest first"
        data-total={window?.held}
        count={window?.matching ?? 0}
        rowHeight={height * remPixels}
        // By place: rewriting a row's text is far cheaper than a new row, and a list that is being
        // read holds still anyway.
        keyOf={(index) => index}
        onRange={showRows}
        onFocus={() => hold('focused', true)}
        onBlur={() => hold('focused', false)}
      >
        {(index) => {
          const row = rowAt(index);
          return row && <EventRow row={row} search={search} selected={row.key === selectedKey} />;
        }}
      </VirtualList>
    </div>
  );
}

interface ReachProps extends Pick<ActivityWindow, 'reach'> {
  isAlsoStored: boolean;
  hasMatches: boolean;
}

/** A search that finds nothing proves nothing about the time before this. */
function Reach({ reach, isAlsoStored, hasMatches }: ReachProps): ReactNode {
  const links = useRows('links');

  // Of a stored log, a browser holds a few old events without those between them.
  const spans = reach.map(([source, at]) => {
    const link = links.find(({ id }) => id === source);
    const name = link?.name ?? source;

    return link?.offers.includes('older-events')
      ? `what this browser holds of ${name}`
      : `${name} back to ${formatDateTime(at)}`;
  });

  if (spans.length === 0) return null;

  return (
    <p className="py-1 text-muted">
      Searched {spans.join(', ')}.{' '}
      {isAlsoStored && hasMatches && (
        <button type="button" className="link" onClick={() => changeQueryString({ in: 'log' })}>
          Search the server’s whole log
        </button>
      )}
    </p>
  );
}

function whyEmpty(held: number, { unknown }: ActivityFilter): string {
  if (unknown)
    return `Nothing matches: the address has an unknown value for ${unknown.join(' and ')}.`;

  return held === 0
    ? 'No events yet. They appear here as the sources report them.'
    : 'No event in this browser matches these filters.';
}
