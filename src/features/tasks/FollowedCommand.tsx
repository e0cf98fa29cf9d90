import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { taskRoute } from '../../model/task.ts';
import { useRow } from '../../store/rows.ts';
import { bracket } from '../../ui/Bracket.tsx';
import { CommandState } from './CommandState.tsx';

export default function FollowedCommand({ taskKey }: { taskKey: string }): ReactNode {
  const task = useRow('tasks', taskKey);
  if (!task) return null;

  return (
    <section aria-label="Your command" className={`${bracket('control')} w-full`}>
      <Link to={taskRoute(taskKey)} className="link wrap-anywhere">
        {task.title}
      </Link>
      <CommandState task={task} />
    </section>
  );
}
