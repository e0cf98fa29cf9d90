import { type ReactNode, useMemo } from 'react';
import { useLocation } from 'wouter';
import { agentRoute } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import type { Party } from '../../model/item.ts';
import { type Task, taskRoute } from '../../model/task.ts';
import { Graph, type GraphNode, type GraphSelection } from '../../ui/graph/index.ts';
import type { Waits } from '../related/index.ts';
import { relate } from './relations.ts';
import { describeHolder, TaskState, toneOfTask } from './states.tsx';

interface TaskGraphProps {
  tasks: Task[];
  waits: Waits;
  selectedKey: string | null;
}

export function TaskGraph({ tasks, waits, selectedKey }: TaskGraphProps): ReactNode {
  const [, navigate] = useLocation();
  const { requesters, edges } = useMemo(() => relate(tasks), [tasks]);

  const nodes = useMemo(
    () => [
      ...[...requesters].map(([id, party]) => requesterNode(id, party)),
      ...tasks.map((task) => taskNode(task, waits.tasks.get(task.key)?.[0])),
    ],
    [requesters, tasks, waits],
  );

  function open({ id }: GraphSelection): void {
    const agentKey = requesters.get(id)?.agentKey;
    navigate(agentKey ? agentRoute(agentKey) : taskRoute(id) + location.search);
  }

  return (
    <Graph
      label="Task graph"
      nodes={nodes}
      edges={edges}
      height="clamp(16rem, 50dvh, 40rem)"
      selection={selectedKey === null ? null : { kind: 'node', id: selectedKey }}
      onSelect={open}
    />
  );
}

function requesterNode(id: string, { name, agentKey }: Party): GraphNode {
  return { id, title: name, detail: 'asked for', tone: 'frame', inert: agentKey === undefined };
}

/** A task that has not changed keeps its node, and so is not drawn again. */
const drawn = new WeakMap<Task, { request: Decision | undefined; node: GraphNode }>();

function taskNode(task: Task, request: Decision | undefined): GraphNode {
  const known = drawn.get(task);
  if (known && known.request === request) return known.node;

  const node = {
    id: task.key,
    title: task.title,
    detail: describeHolder(task),
    tone: toneOfTask({ task, request }),
    status: <TaskState task={task} request={request} />,
  };

  drawn.set(task, { request, node });
  return node;
}
