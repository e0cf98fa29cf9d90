import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isFinished, type Task } from '../../model/task.ts';
import { useLoaded } from '../../store/rows.ts';
import { Section } from '../../ui/Section.tsx';
import { Empty, Loading } from '../../ui/states.tsx';
import { withQuery } from '../../ui/url.ts';
import { involves, newestFirst } from './query.ts';
import { TaskList } from './TaskList.tsx';
import { useTasks } from './useTasks.ts';

const SHOWN_TASKS = 8;

export default function AgentTasks({ agentKey }: { agentKey: string }): ReactNode {
  const loaded = useLoaded('tasks');

  const tasks = useTasks()
    .filter((task) => involves(task, agentKey))
    .sort(unfinishedFirst);

  const all = tasks.length > 0 && (
    <Link to={withQuery('/tasks', { agent: agentKey })} className="link">
      On the board
    </Link>
  );

  return (
    <Section title="Tasks" level={3} aside={all}>
      {!loaded && <Loading />}
      {loaded && tasks.length === 0 && <Empty>It holds no task and has asked for none.</Empty>}
      <TaskList tasks={tasks} limit={SHOWN_TASKS} />
    </Section>
  );
}

function unfinishedFirst(one: Task, other: Task): number {
  return (
    Number(isFinished(one.status)) - Number(isFinished(other.status)) || newestFirst(one, other)
  );
}
