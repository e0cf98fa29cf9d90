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
  /** It has the view to itself. */
  tall: boolean;
}

const LANES_IN_A_ROW = 4;

export function Board({ statuses, tall, ...board }: BoardProps): ReactNode {
  // With more than one row, lanes keep one height, so that no arrival moves the row below.
  const inRows = tall
    ? 'h-[max(12rem,50dvh-9.5rem)] @min-[112rem]:h-[calc(100dvh-16rem)]'
    : 'h-80 @min-[112rem]:h-[40dvh]';
  const height = statuses.length > LANES_IN_A_ROW ? inRows : 'max-h-[70dvh]';

  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(max(13rem,22%),1fr))] gap-x-4 gap-y-3 @min-[112rem]:grid-cols-[repeat(auto-fit,minmax(13rem,1fr))]">
      {statuses.map((status) => (
        <Lane key={status} status={status} height={height} {...board} />
      ))}
    </div>
  );
}

interface LaneProps extends Omit<BoardProps, 'statuses' | 'tall'> {
  status: TaskStatus;
  /** A class. On a phone, which has one scroll area, a lane is as tall as its cards. */
  height: string;
}

function Lane({ status, height, tasks, ...rest }: LaneProps): ReactNode {
  const { label, signal } = STATUSES[status];
  const own = useMemo(() => tasks.filter((task) => task.status === status), [tasks, status]);
  const cards = <Cards label={label} tasks={own} {...rest} />;
  const phone = useIsPhone();

  return (
    <div className="min-w-0">
      <h3 className="mb-1.5 flex justify-between border-line border-b pb-1 font-bold">
        <Status signal={signal}>{label}</Status>{' '}
        <span className="font-normal text-muted">{formatCount(own.length)}</span>
      </h3>
      {phone ? (
        cards
      ) : (
        <ScrollArea tabIndex={-1} className={height}>
          {cards}
        </ScrollArea>
      )}
    </div>
  );
}
