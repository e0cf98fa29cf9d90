import { type ReactNode, useRef } from 'react';
import { useReadOnly } from '../../store/config.ts';
import { getConfig } from '../../store/connection.ts';
import { useLoaded, useRows } from '../../store/rows.ts';
import { useSettings } from '../../store/settings.ts';
import { useViewMode } from '../../store/travel.ts';
import { formatCount } from '../../ui/format.ts';
import { Suspense } from '../../ui/lazy.tsx';
import { Section } from '../../ui/Section.tsx';
import { Caution } from '../../ui/states.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import { OpenIncidents } from '../workspace/index.ts';
import { AloneNotice } from './AloneNotice.tsx';
import { BlockedTasks } from './BlockedTasks.tsx';
import { History } from './history/History.tsx';
import { MayBeMissing } from './MayBeMissing.tsx';
import { QueueIndex, QueueIndexButton } from './queue/QueueIndex.tsx';
import { QueueList } from './queue/QueueList.tsx';
import { isOutOfOrder } from './queue/slots.ts';
import { needsPerson } from './queue/urgency.ts';
import { useQueue } from './queue/useQueue.ts';
import { useQueueFilter } from './queue/useQueueFilter.ts';
import { StandingApprovals } from './standing/StandingApprovals.tsx';
import { Trends } from './trends/Trends.tsx';
import { useLinkedRequest } from './useLinkedRequest.ts';

/** Conditional content goes below the queue, so that it never moves the buttons. */
export default function DecisionsView(): ReactNode {
  const view = useRef<HTMLDivElement>(null);
  const filter = useQueueFilter();
  const queue = useQueue(filter);
  const linked = useLinkedRequest(view);
  const loaded = useLoaded('decisions');
  const live = useViewMode() === 'live';
  const total = useRows('decisions').filter(({ open }) => open).length;

  const waiting = queue.slots.map((slot) => slot.decision).filter(needsPerson);
  const shown = formatCount(waiting.filter(({ open }) => open).length);
  const count = filter.isSet ? `${shown} of ${formatCount(total)}` : shown;

  return (
    <div
      ref={view}
      className="grid max-w-view items-start gap-6 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]"
    >
      <div className="flex min-w-0 flex-col gap-6">
        <Section
          title="Needs you"
          detail={loaded ? count : undefined}
          aside={
            <>
              {isOutOfOrder(queue.slots) ? <Reorder onClick={queue.reorder} /> : <KeyHints />}
              <QueueIndexButton waiting={waiting} isFiltered={filter.isSet} />
            </>
          }
        >
          {linked.id !== null && linked.missing && (
            <Caution className="wrap-anywhere mb-4">
              This console holds no request with the id <Revealed text={linked.id} />.{' '}
              {linked.error?.message ?? 'It may have been made before the console connected.'}
            </Caution>
          )}
          <QueueList queue={queue} isFiltered={filter.isSet} linkedKey={linked.decision?.key} />
        </Section>
        {live && getConfig().server && <StandingApprovals />}
        <BlockedTasks />
        <Suspense>{live && <OpenIncidents />}</Suspense>
      </div>

      <div className="flex min-w-0 flex-col gap-6">
        <QueueIndex waiting={waiting} isFiltered={filter.isSet} />
        <MayBeMissing />
        <AloneNotice />
        {live && getConfig().server && <Trends />}
        <History slots={queue.slots} linked={linked.decision} />
      </div>
    </div>
  );
}

/** It is no taller than the heading beside it, and short on a phone, so that it moves no card. */
function Reorder({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <button
      type="button"
      aria-label="Sort: a more urgent request is below"
      onClick={onClick}
      className="min-h-6 text-attention underline underline-offset-4 max-sm:min-h-11"
    >
      Sort<span className="max-sm:hidden">: a more urgent request is below</span>
    </button>
  );
}

function KeyHints(): ReactNode {
  const enabled = useSettings((settings) => settings.shortcuts);
  const readOnly = useReadOnly();

  if (!enabled) return null;

  return (
    <span className="text-muted max-xl:hidden [&>kbd]:font-mono [&>kbd]:text-text">
      <kbd>J</kbd> <kbd>K</kbd> move
      {!readOnly && (
        <>
          {' · '}
          <kbd>A</kbd> or <kbd>D</kbd>, then <kbd>Enter</kbd>, decides
        </>
      )}
    </span>
  );
}
