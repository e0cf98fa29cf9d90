import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { ActivityRow } from '../../model/activity.ts';
import { formatClock } from '../../ui/format.ts';
import { escapeHidden } from '../../ui/hiddenCharacters.ts';
import { Shape } from '../../ui/Status.tsx';
import { useActorName } from './useActorName.ts';

function eventRoute(key: string): string {
  return `/activity/${encodeURIComponent(key)}`;
}

interface EventRowProps {
  row: ActivityRow;
  /** The query string that the link keeps, with its question mark. */
  search?: string;
  selected?: boolean;
}

/** One line where there is room, and two where there is not. It needs a `@container` above it. */
function Row({ row, search = '', selected }: EventRowProps): ReactNode {
  const actorName = useActorName(row.actor);

  return (
    <Link
      to={eventRoute(row.key) + search}
      data-activity={row.id}
      aria-current={selected || undefined}
      className={clsx(
        'grid h-full min-h-8 content-center items-baseline gap-x-3 border-rule border-b py-1',
        'grid-cols-[4.75rem_minmax(0,auto)_minmax(4.5rem,1fr)] -outline-offset-3 hover:bg-panel',
        '@xl:grid-cols-[4.75rem_minmax(0,min(18%,14rem))_minmax(0,min(27%,17rem))_minmax(0,1fr)]',
        selected && 'bg-panel outline-2 outline-text',
      )}
    >
      <time className="font-mono text-muted">{formatClock(row.at)}</time>
      <span className="truncate">{actorName}</span>
      <span className="truncate @max-xl:text-right font-mono text-frame-alt">{row.type}</span>
      <span className={clsx('@max-xl:col-span-3 truncate', row.failed && 'text-bad')}>
        {row.failed && <Shape signal="failed" className="-mt-0.5 mr-1.5 inline" />}
        {row.failed && <span className="sr-only">Failed: </span>}
        {escapeHidden(row.summary)}
      </span>
    </Link>
  );
}

/** Each window brings new objects, but an event with the same key never changes. */
export const EventRow = memo(
  Row,
  (before, after) =>
    before.row.key === after.row.key &&
    before.search === after.search &&
    before.selected === after.selected,
);
