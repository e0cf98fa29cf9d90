import { type ReactNode, useState } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { CardLink } from './CardLink.tsx';
import { DenySeveral } from './DenySeveral.tsx';
import { QueueFilters } from './QueueFilters.tsx';
import { REQUEST_ROW, RequestLine } from './RequestLine.tsx';

const TITLE = 'In the queue';
const SHOWN_ROWS = 8;
const SHOWN_IN_DIALOG = 200;

interface QueueIndexProps {
  waiting: Decision[];
  isFiltered: boolean;
}

/** The queue's filters and a compact list, since a few cards fill the screen. It needs a column. */
export function QueueIndex({ waiting, isFiltered }: QueueIndexProps): ReactNode {
  const isWanted = waiting.length > 1 || isFiltered;

  // Hidden and not removed, so that an open dialog outlasts the requests that it denies.
  return (
    <Section
      title={TITLE}
      aside={<DenySeveral waiting={waiting} />}
      className={isWanted ? 'max-lg:not-has-open:hidden' : 'not-has-open:hidden'}
    >
      {isWanted && <Lines waiting={waiting} limit={SHOWN_ROWS} />}
    </Section>
  );
}

/** The same behind a button, where there is one column. Its room is kept, so it moves no card. */
export function QueueIndexButton({ waiting, isFiltered }: QueueIndexProps): ReactNode {
  const [shown, setShown] = useState(false);
  const close = (): void => setShown(false);

  return (
    <>
      <div className="min-h-11 sm:min-h-7 lg:hidden">
        {(waiting.length > 1 || isFiltered) && (
          <Button small tone="quiet" onClick={() => setShown(true)}>
            List all
          </Button>
        )}
      </div>

      {shown && (
        <Dialog title={TITLE} onClose={close}>
          <div className="mb-3 flex justify-between gap-3">
            <Button small onClick={close}>
              Close
            </Button>
            <DenySeveral waiting={waiting} />
          </div>
          <Lines waiting={waiting} limit={SHOWN_IN_DIALOG} onGo={close} />
        </Dialog>
      )}
    </>
  );
}

function Lines(props: { waiting: Decision[]; limit: number; onGo?: () => void }): ReactNode {
  const { waiting, limit, onGo } = props;

  return (
    <>
      <QueueFilters />
      <ul>
        {waiting.slice(0, limit).map((decision) => (
          <li key={decision.key} className="border-rule border-b">
            <CardLink decision={decision} onClick={onGo} className={REQUEST_ROW}>
              <RequestLine decision={decision} />
            </CardLink>
          </li>
        ))}
      </ul>
      {waiting.length > limit && (
        <p className="py-2 text-muted">and {formatCount(waiting.length - limit)} more</p>
      )}
    </>
  );
}
