import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { agentRoute } from '../../../model/agent.ts';
import type { Party } from '../../../model/item.ts';
import type { Gate, Task } from '../../../model/task.ts';
import { useLink, useLoaded, useRow } from '../../../store/rows.ts';
import { pill } from '../../../ui/Button.tsx';
import { Facts } from '../../../ui/Facts.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Suspense } from '../../../ui/lazy.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { OpenRequests, RecentEvents, useWaits } from '../../related/index.ts';
import { CommandState } from '../CommandState.tsx';
import { TaskState } from '../states.tsx';
import { useWorkflowLink, Workflow } from '../Workflows.tsx';
import { Relatives } from './Relatives.tsx';
import { Timeline } from './Timeline.tsx';

export function TaskDetail({ taskKey }: { taskKey: string }): ReactNode {
  const task = useRow('tasks', taskKey);
  const loaded = useLoaded('tasks');
  const waits = useWaits();
  const workflowLink = useWorkflowLink();

  if (!loaded) return <Loading />;
  if (!task) return <Empty className="wrap-anywhere">No task is known as {taskKey}.</Empty>;

  return (
    <>
      <Heading task={task} />
      <OpenRequests requests={waits.tasks.get(taskKey)} />
      <TaskFacts task={task} />

      {task.command && (
        <Section title="Command" level={3}>
          <CommandState task={task} />
        </Section>
      )}

      {task.gates.length > 0 && <Gates gates={task.gates} />}
      <Timeline task={task} />
      <Relatives task={task} />

      {task.workflowId && workflowLink?.id === task.source && (
        <Section title="Workflow" level={3}>
          <Workflow link={workflowLink} workflowId={task.workflowId} />
        </Section>
      )}

      {task.thread !== null && (
        <Suspense fallback={<Loading />}>
          <RecentEvents title="Thread" filter={{ source: task.source, thread: task.thread }} />
        </Suspense>
      )}
    </>
  );
}

function Heading({ task }: { task: Task }): ReactNode {
  return (
    <div className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0">
        <h2 className="wrap-anywhere font-bold text-label">
          <Revealed text={task.title} />
        </h2>
        <TaskState task={task} request={undefined} />
        <p className="wrap-anywhere">{task.reason}</p>
      </div>

      {task.place && (
        <Link to={task.place.route} className={pill()}>
          {task.place.label}
        </Link>
      )}
    </div>
  );
}

function TaskFacts({ task }: { task: Task }): ReactNode {
  const link = useLink(task.source);

  return (
    <Facts
      facts={[
        {
          label: 'Asked by',
          value: task.requester ? <PartyName party={task.requester} /> : 'unknown',
        },
        { label: 'Held by', value: task.assignee ? <PartyName party={task.assignee} /> : 'nobody' },
        { label: 'Project', value: task.project },
        { label: 'Opened', value: task.openedAt === null ? null : formatDateTime(task.openedAt) },
        { label: 'Source', value: link?.name },
        { label: 'Id', value: task.id, mono: true },
        ...task.facts,
      ]}
    />
  );
}

/** Being named as a target gives an agent no row in the fleet, so not every party is a link. */
function PartyName({ party }: { party: Party }): ReactNode {
  const agent = useRow('agents', party.agentKey);
  if (!agent) return party.name;

  return (
    <Link to={agentRoute(agent.key)} className="link">
      {party.name}
    </Link>
  );
}

const VERDICTS = {
  pass: <Status signal="done">Passed</Status>,
  fail: <Status signal="failed">Failed</Status>,
  none: <Status signal="idle">Not run</Status>,
};

function Gates({ gates }: { gates: Gate[] }): ReactNode {
  return (
    <Section title="Gates" level={3}>
      <Facts
        facts={gates.map(({ name, verdict }) => ({
          label: name,
          value: VERDICTS[verdict ?? 'none'],
        }))}
      />
    </Section>
  );
}
