import { type ReactNode, useMemo, useRef } from 'react';
import { Link } from 'wouter';
import { decisionRoute } from '../../../model/decision.ts';
import { useRow, useRows } from '../../../store/rows.ts';
import { useViewMode } from '../../../store/travel.ts';
import { formatCount } from '../../../ui/format.ts';
import { useHeldOrder } from '../../../ui/useHeldOrder.ts';
import { useReading } from '../../../ui/useReading.ts';
import { attributesOf } from '../attributes.ts';
import { NothingWaits } from './NothingWaits.tsx';
import { REQUEST_ROW, RequestLine } from './RequestLine.tsx';
import { byUrgency, needsPerson } from './urgency.ts';

/** The most urgent requests, each a link to its card. It has no heading. */
export function WaitingRequests({ limit }: { limit: number }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const decisions = useRows('decisions');

  const waiting = useMemo(
    () =>
      decisions
        .filter(needsPerson)
        .sort(byUrgency)
        .map(({ key }) => key),
    [decisions],
  );

  const shown = useHeldOrder(waiting, useReading(list), useViewMode()).keys.slice(0, limit);
  const others = waiting.filter((key) => !shown.includes(key)).length;

  return (
    <div ref={list}>
      {shown.length === 0 ? (
        <NothingWaits />
      ) : (
        <ul aria-label="Waiting requests">
          {shown.map((key) => (
            <Row key={key} decisionKey={key} />
          ))}
        </ul>
      )}
      {others > 0 && (
        <Link to="/decisions" className="link inline-block py-3 sm:py-2">
          {formatCount(others)} more in the queue
        </Link>
      )}
    </div>
  );
}

function Row({ decisionKey }: { decisionKey: string }): ReactNode {
  const decision = useRow('decisions', decisionKey);
  if (decision === undefined) return null;

  return (
    <li {...attributesOf(decision)} className="border-rule border-b">
      <Link to={decisionRoute(decision)} className={REQUEST_ROW}>
        <RequestLine decision={decision} />
      </Link>
    </li>
  );
}
