import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { agentRoute } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import type { Party } from '../../model/item.ts';
import { type Task, taskRoute } from '../../model/task.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Graph, type GraphNode, type GraphSelection } from '../../ui/graph/index.ts';
import { Section } from '../../ui/Section.tsx';
import type { Waits } from '../related/index.ts';
import { chooseDrawn, isSettled, isUrgent } from './chooseDrawn.ts';
import { relate } from './relations.ts';
import { describeHolder, TaskState, toneOfTask } from './states.tsx';

interface TaskGraphProps {
  tasks: Task[];
  waits: Waits;
  selectedKey: string | null;
  /** A search shows all that it finds. */
  unfolded: boolean;
  height: string;
}

export function TaskGraph({
  tasks,
  waits,
  selectedKey,
  unfolded,
  height,
}: TaskGraphProps): ReactNode {
  const [, navigate] = useLocation();
  const [showsFinished, setShowsFinished] = useState(unfolded);
  const everDrawn = useRef(new Set<string>());

  const chosen = useMemo(() => {
    const showsAll = showsFinished || tasks.every(isSettled);

    // A task that finishes while it is on show stays where it is.
    return chooseDrawn(
      tasks,
      waits,
      (task) =>
        showsAll || !isSettled(task) || task.key === selectedKey || everDrawn.current.has(task.key),
    );
  }, [tasks, waits, selectedKey, showsFinished]);

  useEffect(() => {
    everDrawn.current = new Set(chosen.map(({ key }) => key));
  }, [chosen]);

  const { nodes, edges, requesters } = useMemo(() => {
    const relations = relate(chosen);
    const askers = new Map(relations.edges.map(({ from, to }) => [to, from] as const).reverse());

    // Trees are placed in the order of their roots, so each requester goes beside their first task.
    const inOrder = chosen.flatMap((task) => {
      const from = askers.get(task.key) ?? '';
      const requester = relations.requesters.get(from);
      const node = taskNode(task, waits);

      return requester ? [requesterNode(from, requester), node] : [node];
    });

    return { ...relations, nodes: inOrder };
  }, [chosen, waits]);

  const folded = tasks.length - chosen.length;

  const showFinished = folded > 0 && (
    <Button small tone="quiet" className="sm:-my-1" onClick={() => setShowsFinished(true)}>
      Show {formatCount(folded)} finished
    </Button>
  );

  function open({ id }: GraphSelection): void {
    const agentKey = requesters.get(id)?.agentKey;
    navigate(agentKey ? agentRoute(agentKey) : taskRoute(id) + location.search);
  }

  return (
    <Section title="Who asked for what" aside={showFinished}>
      <Graph
        key={String(showsFinished)}
        label="Task graph"
        nodes={nodes}
        edges={edges}
        height={height}
        selection={selectedKey === null ? null : { kind: 'node', id: selectedKey }}
        onSelect={open}
      />
    </Section>
  );
}

function requesterNode(id: string, { name, agentKey }: Party): GraphNode {
  return { id, title: name, detail: 'asked for', tone: 'frame', inert: agentKey === undefined };
}

/** A task that has not changed keeps its node, and so is not drawn again. */
const drawn = new WeakMap<Task, { request: Decision | undefined; node: GraphNode }>();

function taskNode(task: Task, waits: Waits): GraphNode {
  const request = waits.tasks.get(task.key)?.[0];
  const known = drawn.get(task);
  if (known && known.request === request) return known.node;

  const node = {
    id: task.key,
    title: task.title,
    detail: describeHolder(task),
    urgent: isUrgent(task, waits),
    tone: toneOfTask({ task, request }),
    status: <TaskState task={task} request={request} />,
  };

  drawn.set(task, { request, node });
  return node;
}
