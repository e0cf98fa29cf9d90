import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type Decision, decisionRoute } from '../../../model/decision.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { DecisionStatus } from '../card/DecisionStatus.tsx';

const TITLE = 'In the queue';
const SHOWN_ROWS = 12;

/** A compact list of open requests, since one card can fill the screen. It needs its own column. */
export function QueueIndex({ open }: { open: Decision[] }): ReactNode {
  if (open.length < 2) return null;

  return (
    <Section title={TITLE} className="max-lg:hidden">
      <Lines open={open} />
    </Section>
  );
}

/** The same behind a button, where there is one column. Its room is kept, so it moves no card. */
export function QueueIndexButton({ open }: { open: Decision[] }): ReactNode {
  const [shown, setShown] = useState(false);
  const close = (): void => setShown(false);

  return (
    <>
      <div className="min-h-11 sm:min-h-7 lg:hidden">
        {open.length > 1 && (
          <Button small tone="quiet" onClick={() => setShown(true)}>
            List all
          </Button>
        )}
      </div>

      {shown && (
        <Dialog title={TITLE} onClose={close}>
          <Lines open={open} onGo={close} />
          <Button className="mt-3" onClick={close}>
            Close
          </Button>
        </Dialog>
      )}
    </>
  );
}

function Lines({ open, onGo }: { open: Decision[]; onGo?: () => void }): ReactNode {
  return (
    <>
      <ul>
        {open.slice(0, SHOWN_ROWS).map((decision) => (
          <li key={decision.key} className="border-rule border-b">
            <Link
              to={decisionRoute(decision)}
              // A fresh state makes a second click on the same line a new visit.
              state={{}}
              onClick={onGo}
              className="flex justify-between py-2 pr-1 -outline-offset-3 hover:bg-panel max-sm:py-3"
            >
              <span className="wrap-anywhere line-clamp-3 lg:line-clamp-1">
                {decision.productionTarget !== null && (
                  <Tag tone="bad" className="mr-1.5">
                    Production
                  </Tag>
                )}
                <Revealed text={decision.title} />
              </span>
              <DecisionStatus decision={decision} />
            </Link>
          </li>
        ))}
      </ul>
      {open.length > SHOWN_ROWS && (
        <p className="py-2 text-muted">and {formatCount(open.length - SHOWN_ROWS)} more</p>
      )}
    </>
  );
}
