import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Task, taskRoute } from '../../model/task.ts';
import { useRows } from '../../store/rows.ts';
import { formatCount } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { SUMMARY_ROW, Summary } from './Summary.tsx';

const SHOWN_ROWS = 8;
const REFRESH_MS = 1_000;

/** Work that is stuck, though nobody has been asked anything. */
export function BlockedTasks(): ReactNode {
  const blocked = useRows('tasks', { everyMs: REFRESH_MS })
    .filter((task) => task.status === 'blocked')
    .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0));

  if (blocked.length === 0) return null;

  const seeAll = (
    <Link to="/tasks?status=blocked" className="link">
      See all in Tasks
    </Link>
  );

  return (
    <Section title="Blocked tasks" detail={formatCount(blocked.length)} aside={seeAll}>
      <ul>
        {blocked.slice(0, SHOWN_ROWS).map((task) => (
          <li key={task.key} className="border-rule border-b">
            <Link to={taskRoute(task.key)} className={SUMMARY_ROW}>
              <Summary
                state={{ signal: 'warning', text: 'Blocked' }}
                title={task.title}
                detail={whyBlocked(task)}
                at={task.updatedAt}
              />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function whyBlocked({ assignee, reason }: Task): string {
  return [assignee?.name, reason].filter(Boolean).join(' · ');
}
