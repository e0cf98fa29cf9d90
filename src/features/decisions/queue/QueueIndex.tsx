import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { decisionRoute } from '../../../model/decision.ts';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Standing } from '../card/Standing.tsx';
import type { Slot } from './slots.ts';

const SHOWN_ROWS = 12;

/** All that waits, at a glance: one card can fill the screen. It needs a column of its own. */
export function QueueIndex({ slots }: { slots: Slot[] }): ReactNode {
  const open = slots.map((slot) => slot.decision).filter((decision) => decision.open);

  if (open.length < 2) return null;

  return (
    <Section title="In the queue" className="max-lg:hidden">
      <ul>
        {open.slice(0, SHOWN_ROWS).map((decision) => (
          <li key={decision.key} className="border-rule border-b">
            <Link
              to={decisionRoute(decision)}
              // A fresh state makes a second click on the same line a new visit.
              state={{}}
              className="flex justify-between py-2 pr-1 -outline-offset-3 hover:bg-panel"
            >
              <bdi className="truncate">
                <Revealed text={decision.title} />
              </bdi>
              <Standing decision={decision} />
            </Link>
          </li>
        ))}
      </ul>
      {open.length > SHOWN_ROWS && (
        <p className="py-2 text-muted">and {formatCount(open.length - SHOWN_ROWS)} more</p>
      )}
    </Section>
  );
}
