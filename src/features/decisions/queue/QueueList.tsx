import { type ReactNode, useState } from 'react';
import { useLoaded } from '../../../store/rows.ts';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { formatCount } from '../../../ui/format.ts';
import { MoreButton } from '../../../ui/MoreButton.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { DecisionCard } from '../card/DecisionCard.tsx';
import { useCoverageGaps } from './useCoverageGaps.ts';
import type { Queue } from './useQueue.ts';
import { useQueueKeys } from './useQueueKeys.ts';

/** A runaway agent can ask thousands of times, and that many cards would freeze the page. */
const PAGE_SIZE = 50;

interface QueueListProps {
  queue: Queue;
  dense?: boolean;
  /** The request that the address names. It is drawn however far back it stands. */
  linkedKey?: string;
}

export function QueueList({ queue, dense, linkedKey }: QueueListProps): ReactNode {
  const { list, slots, dismiss } = queue;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const drawn = slots.filter(({ decision }, index) => index < limit || decision.key === linkedKey);

  useQueueKeys(list);

  return (
    <div ref={list} className="flex flex-col gap-5">
      {drawn.map(({ decision }) => (
        <ErrorBoundary key={decision.key} subject="This request">
          <DecisionCard decision={decision} dense={dense} onDismiss={dismiss} />
        </ErrorBoundary>
      ))}
      {slots.length > drawn.length && (
        <MoreButton className="self-start" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {formatCount(slots.length - drawn.length)} more
        </MoreButton>
      )}
      {slots.length === 0 && <NothingWaits />}
    </div>
  );
}

function NothingWaits(): ReactNode {
  const loaded = useLoaded('decisions');
  const mayBeIncomplete = useCoverageGaps().length > 0;

  if (!loaded) return <Loading />;

  return (
    <Empty>
      {mayBeIncomplete ? 'Nothing that this console can see is waiting.' : 'Nothing is waiting.'}{' '}
      Deploys, permission asks and questions appear here as agents raise them.
    </Empty>
  );
}
