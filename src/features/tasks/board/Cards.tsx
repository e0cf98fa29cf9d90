import clsx from 'clsx';
import { memo, type ReactNode, type RefObject, useLayoutEffect, useRef } from 'react';
import { Link } from 'wouter';
import { type Task, taskRoute } from '../../../model/task.ts';
import { bracket } from '../../../ui/Bracket.tsx';
import { LongList } from '../../../ui/LongList.tsx';
import { useScrollElement } from '../../../ui/ScrollArea.tsx';
import { useRems } from '../../../ui/useWidth.ts';
import { Age, type Waits } from '../../related/index.ts';
import { describeHolder, type TaskProps, TaskState, toneOfTask } from '../states.tsx';

const CARD_REMS = 4.75;

/** A shorter lane is mounted whole, so that the browser's own search finds every card. */
const VIRTUAL_FROM = 60;

interface CardsProps {
  label: string;
  tasks: Task[];
  waits: Waits;
  selectedKey: string | null;
}

export function Cards({ label, tasks, waits, selectedKey }: CardsProps): ReactNode {
  const height = useRems(CARD_REMS);
  const element = useAnchoring(tasks, height);

  return (
    <div ref={element} className={clsx(tasks.length >= VIRTUAL_FROM && '[overflow-anchor:none]')}>
      <LongList label={label} rows={tasks} by="key" rowHeight={height} virtualFrom={VIRTUAL_FROM}>
        {(task) => (
          <Card
            task={task}
            request={waits.tasks.get(task.key)?.[0]}
            selected={task.key === selectedKey}
            search={location.search}
          />
        )}
      </LongList>
    </div>
  );
}

/**
 * Keeps the card being read in its place as others come and go above it. The browser does this
 * for an ordinary list, but cannot for a virtual one.
 */
function useAnchoring(tasks: Task[], cardHeight: number): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const scroller = useScrollElement();
  const previous = useRef(tasks);

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = tasks;
    if (!scroller || !element.current || tasks.length < VIRTUAL_FROM) return;

    const scrolledPast =
      scroller.getBoundingClientRect().top - element.current.getBoundingClientRect().top;
    if (scrolledPast <= 0) return;

    const places = new Map(tasks.map(({ key }, index) => [key, index]));
    const firstInSight = Math.floor(scrolledPast / cardHeight);
    const anchor = before.findIndex(({ key }, index) => index >= firstInSight && places.has(key));
    const place = places.get(before[anchor]?.key ?? '');

    scroller.scrollTop +=
      cardHeight * (place === undefined ? tasks.length - before.length : place - anchor);
  }, [tasks, scroller, cardHeight]);

  return element;
}

const Card = memo(function Card(
  props: TaskProps & { selected: boolean; search: string },
): ReactNode {
  const { task, request, selected, search } = props;

  return (
    <div
      data-task={task.id}
      data-status={task.status}
      data-source={task.source}
      className={clsx(
        bracket(toneOfTask(props)),
        'relative h-[calc(100%-4px)] rounded-r-sm bg-panel pr-2',
        selected && 'outline-2 outline-text -outline-offset-2',
      )}
    >
      <Link
        to={taskRoute(task.key) + search}
        title={task.title}
        aria-current={selected}
        className="block truncate font-bold after:absolute after:inset-0 hover:underline"
      >
        {task.title}
      </Link>
      <p className="flex justify-between gap-2 whitespace-nowrap text-muted">
        <span className="truncate">{describeHolder(task)}</span>
        {task.updatedAt !== null && <Age of={task.updatedAt} />}
      </p>
      <p className="flex gap-2 whitespace-nowrap">
        <span className="shrink-0">
          <TaskState task={task} request={request} />
        </span>
        <span className="truncate text-muted">{task.reason}</span>
      </p>
    </div>
  );
});
