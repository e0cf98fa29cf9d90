import { type ReactNode, useState } from 'react';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { formatCount } from '../../../ui/format.ts';
import { MoreButton } from '../../../ui/MoreButton.tsx';
import { Empty } from '../../../ui/states.tsx';
import { changeQueryString } from '../../../ui/url.ts';
import { DecisionCard } from '../card/DecisionCard.tsx';
import { NothingWaits } from './NothingWaits.tsx';
import type { Queue } from './useQueue.ts';
import { FILTER_PARAMETERS } from './useQueueFilter.ts';
import { useQueueKeys } from './useQueueKeys.ts';
import { ReadersContext, useReaders } from './useReaders.ts';

/** A runaway agent can ask thousands of times, and that many cards would freeze the page. */
const PAGE_SIZE = 50;

interface QueueListProps {
  queue: Queue;
  isFiltered: boolean;
  /** The request that the address names. It is drawn however far back it stands. */
  linkedKey?: string;
}

export function QueueList({ queue, isFiltered, linkedKey }: QueueListProps): ReactNode {
  const { list, slots, dismiss } = queue;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const drawn = slots.filter(({ decision }, index) => index < limit || decision.key === linkedKey);

  const readers = useReaders(list, slots.length > 0);

  useQueueKeys(list);

  return (
    <div ref={list} className="flex flex-col gap-5">
      <ReadersContext value={readers}>
        {drawn.map(({ decision }) => (
          <ErrorBoundary key={decision.key} subject="This request">
            <DecisionCard decision={decision} onDismiss={dismiss} />
          </ErrorBoundary>
        ))}
      </ReadersContext>
      {slots.length > drawn.length && (
        <MoreButton className="self-start" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {formatCount(slots.length - drawn.length)} more
        </MoreButton>
      )}
      {slots.length === 0 && (isFiltered ? <NothingMatches /> : <NothingWaits />)}
    </div>
  );
}

function NothingMatches(): ReactNode {
  const cleared = Object.fromEntries(FILTER_PARAMETERS.map((name) => [name, null]));

  return (
    <Empty>
      No waiting request matches the filter.{' '}
      <button type="button" className="link tappable" onClick={() => changeQueryString(cleared)}>
        Show all
      </button>
    </Empty>
  );
}
