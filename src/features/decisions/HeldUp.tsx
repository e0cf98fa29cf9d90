import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Task, taskRoute } from '../../model/task.ts';
import { useNow } from '../../store/clock.ts';
import { useRows } from '../../store/rows.ts';
import { formatAge, formatCount } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { Status } from '../../ui/Status.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import { SUMMARY_ROW } from './history/Summary.tsx';

const SHOWN_ROWS = 8;
const REFRESH_MS = 1_000;

/** Work that is stuck, though nobody has been asked anything. */
export function BlockedTasks(): ReactNode {
  const blocked = useRows('tasks', { everyMs: REFRESH_MS })
    .filter((task) => task.status === 'blocked')
    .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0));

  if (blocked.length === 0) return null;

  return (
    <Section
      title="Blocked tasks"
      detail={formatCount(blocked.length)}
      aside={<SeeAll route="/tasks?status=blocked" what="blocked tasks" />}
    >
      <ul>
        {blocked.slice(0, SHOWN_ROWS).map((task) => (
          <Row
            key={task.key}
            route={taskRoute(task.key)}
            word="Blocked"
            title={task.title}
            detail={whyBlocked(task)}
            at={task.updatedAt}
          />
        ))}
      </ul>
    </Section>
  );
}

function whyBlocked({ assignee, reason }: Task): string {
  return [assignee?.name, reason].filter(Boolean).join(' · ');
}

function SeeAll({ route, what }: { route: string; what: string }): ReactNode {
  return (
    <Link to={route} aria-label={`See all ${what}`} className="link">
      See all
    </Link>
  );
}

interface RowProps {
  route: string;
  word: string;
  title: string;
  detail: string;
  at: number | null;
}

function Row({ route, word, title, detail, at }: RowProps): ReactNode {
  const now = useNow();

  return (
    <li className="border-rule border-b">
      <Link to={route} className={SUMMARY_ROW}>
        <Status signal="warning" className="self-start">
          {word}
        </Status>
        <span className="min-w-0 *:block *:truncate">
          <bdi>
            <Revealed text={title} />
          </bdi>
          <bdi className="text-muted">
            <Revealed text={detail} />
          </bdi>
        </span>
        <span className="whitespace-nowrap pr-1 text-muted">
          {at !== null && formatAge(now - at)}
        </span>
      </Link>
    </li>
  );
}
