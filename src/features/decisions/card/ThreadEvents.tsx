import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { SourceId } from '../../../model/item.ts';
import { useActivity } from '../../../store/activity.ts';
import { formatClock, plural } from '../../../ui/format.ts';
import { Loading } from '../../../ui/states.tsx';
import { withQuery } from '../../../ui/url.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';

const SHOWN_EVENTS = 8;

/** The newest events of a request's thread, in the order in which they happened. */
export default function ThreadEvents(filter: { source: SourceId; thread: string }): ReactNode {
  // The list is as of its opening: one that grew would push the card's buttons down.
  const [frozenAt, setFrozenAt] = useState<number>();
  const events = useActivity({ filter, offset: 0, limit: SHOWN_EVENTS, frozenAt });

  if (events?.serial !== undefined && frozenAt === undefined) setFrozenAt(events.serial);

  if (events === null) return <Loading />;
  if (events.matching === 0)
    return <p className="text-muted">This browser has no events from this thread.</p>;

  return (
    <div>
      <ol aria-label="Earlier events" className="mb-1 border-rule border-t">
        {events.rows.toReversed().map(({ key, at, actor, summary, failed }) => (
          <li key={key} className="flex gap-3 border-rule border-b py-1">
            <span className="font-mono text-muted">{formatClock(at)}</span>
            <span className={clsx('wrap-anywhere line-clamp-2 min-w-0', failed && 'text-bad')}>
              <bdi className="font-bold">
                <Revealed text={actor.name} />
              </bdi>{' '}
              {failed && 'Failed: '}
              <Revealed text={summary} />
            </span>
          </li>
        ))}
      </ol>
      <Link to={withQuery('/activity', filter)} className="link">
        {plural(events.matching + events.newer, 'event')} in Activity
      </Link>
    </div>
  );
}
