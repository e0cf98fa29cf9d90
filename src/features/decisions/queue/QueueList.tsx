import type { ReactNode } from 'react';
import { useLoaded } from '../../../store/rows.ts';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { DecisionCard } from '../card/DecisionCard.tsx';
import { useBlindSpots } from './useBlindSpots.ts';
import type { Queue } from './useQueue.ts';
import { useQueueKeys } from './useQueueKeys.ts';

export function QueueList({ queue, dense }: { queue: Queue; dense?: boolean }): ReactNode {
  const { list, slots, dismiss } = queue;
  useQueueKeys(list);

  return (
    <div ref={list} className="flex flex-col gap-5">
      {slots.map(({ decision }) => (
        <ErrorBoundary key={decision.key} subject="This request">
          <DecisionCard decision={decision} dense={dense} onDismiss={dismiss} />
        </ErrorBoundary>
      ))}
      {slots.length === 0 && <NothingWaits />}
    </div>
  );
}

function NothingWaits(): ReactNode {
  const loaded = useLoaded('decisions');
  const partlyBlind = useBlindSpots().length > 0;

  if (!loaded) return <Loading />;

  return (
    <Empty>
      {partlyBlind ? 'Nothing that this console can see is waiting.' : 'Nothing is waiting.'}{' '}
      Deploys, permission asks and questions appear here as agents raise them.
    </Empty>
  );
}
