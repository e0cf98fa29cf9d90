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
            className="flex min-h-11 items-center justify-between gap-3 border-rule border-b sm:min-h-8"
          >
            <Link to={taskRoute(task.key)} className="link truncate py-1">
              {task.title}
            </Link>
            <span className="shrink-0">
              <TaskState task={task} request={waits.tasks.get(task.key)?.[0]} />
            </span>
          </li>
        ))}
      </ul>
      {tasks.length > limit && (
        <p className="pt-1 text-muted">and {formatCount(tasks.length - limit)} more</p>
      )}
    </>
  );
}
