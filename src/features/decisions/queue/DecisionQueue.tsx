import type { ReactNode } from 'react';
import { QueueList } from './QueueList.tsx';
import { useQueue } from './useQueue.ts';

/** The queue in its dense form, for a view that shows other things too. It has no heading. */
export function DecisionQueue(): ReactNode {
  return <QueueList queue={useQueue()} dense />;
}
