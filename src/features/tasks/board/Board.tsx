import { type ReactNode, useMemo } from 'react';
import type { Task, TaskStatus } from '../../../model/task.ts';
import { formatCount } from '../../../ui/format.ts';
import { ScrollArea } from '../../../ui/ScrollArea.tsx';
import { Status } from '../../../ui/Status.tsx';
import { useIsPhone } from '../../../ui/useMedia.ts';
import type { Waits } from '../../related/index.ts';
import { STATUSES } from '../states.tsx';
import { Cards } from './Cards.tsx';

interface BoardProps {
  /** The lanes to show. */
  statuses: TaskStatus[];
  tasks: Task[];
  waits: Waits;
  selectedKey: string | null;
}

export function Board({ statuses, ...board }: BoardProps): ReactNode {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(max(13rem,22%),1fr))] gap-x-4 gap-y-3">
      {statuses.map((status) => (
        <Lane key={status} status={status} {...board} />
      ))}
    </div>
  );
}

function Lane({
  status,
  tasks,
  ...rest
}: Omit<BoardProps, 'statuses'> & { status: TaskStatus }): ReactNode {
  const { label, signal } = STATUSES[status];
  const own = useMemo(() => tasks.filter((task) => task.status === status), [tasks, status]);
  const cards = <Cards label={label} tasks={own} {...rest} />;

  // A phone has one scroll area. Elsewhere a long lane must not push the next row out of reach.
  const scrolls = !useIsPhone();

  return (
    <div className="min-w-0">
      <h3 className="mb-1.5 flex justify-between border-line border-b pb-1 font-bold">
        <Status signal={signal}>{label}</Status>{' '}
        <span className="font-normal text-muted">{formatCount(own.length)}</span>
      </h3>
      {scrolls ? (
        <ScrollArea tabIndex={-1} className="max-h-[25rem]">
          {cards}
        </ScrollArea>
      ) : (
        cards
      )}
    </div>
  );
}
