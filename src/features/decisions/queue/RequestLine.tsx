import type { ReactNode } from 'react';
import { type Decision, hasAlarm } from '../../../model/decision.ts';
import { Tag } from '../../../ui/Tag.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { DecisionStatus } from '../card/DecisionStatus.tsx';

/** The classes of the link that holds a `RequestLine`. */
export const REQUEST_ROW = 'block py-1.5 pr-1 -outline-offset-3 hover:bg-panel';

/** A request in two lines of fixed height: what and how long, then where and who. */
export function RequestLine({ decision }: { decision: Decision }): ReactNode {
  const { title, asker, environments, productionTarget } = decision;
  const isProduction = productionTarget !== null;
  const named = new Set(environments.filter((name) => !(isProduction && name === 'production')));

  return (
    <>
      <span className="block truncate font-bold">
        <Revealed text={title} />
      </span>
      <span className="flex items-center gap-1.5">
        {hasAlarm(decision) && <Tag tone="bad">Alarm</Tag>}
        {isProduction && <Tag tone="bad">Production</Tag>}
        <span className="min-w-0 flex-1 truncate text-muted">
          {[...named].map((name) => (
            <bdi key={name} className="text-text">
              <Revealed text={name} /> ·{' '}
            </bdi>
          ))}
          <Revealed text={asker.name} />
        </span>
        <DecisionStatus decision={decision} />
      </span>
    </>
  );
}
