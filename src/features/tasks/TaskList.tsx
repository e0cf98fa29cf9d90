import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Task, taskRoute } from '../../model/task.ts';
import { formatCount } from '../../ui/format.ts';
import { useWaits } from '../related/index.ts';
import { TaskState } from './states.tsx';

/** A few tasks, each with its state, as part of something else's detail. */
export function TaskList({ tasks, limit = 50 }: { tasks: Task[]; limit?: number }): ReactNode {
  const waits = useWaits();

  return (
    <>
      <ul>
        {tasks.slice(0, limit).map((task) => (
          <li
            key={task.key}
            className="grid min-h-11 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 border-rule border-b sm:min-h-8"
          >
            <Link to={taskRoute(task.key)} className="link truncate py-3 sm:py-1">
              {task.title}
            </Link>
            <TaskState task={task} request={waits.tasks.get(task.key)?.[0]} />
            {task.reason && <p className="col-span-2 truncate pb-1 text-muted">{task.reason}</p>}
          </li>
        ))}
      </ul>
      {tasks.length > limit && (
        <p className="pt-1 text-muted">and {formatCount(tasks.length - limit)} more</p>
      )}
    </>
  );
}
