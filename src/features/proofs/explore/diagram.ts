/** A task graph as the nodes and edges of a drawing. */

import type { PartialSwarm } from '../../../chio/outline.ts';
import type { Allocation, TaskGraph, TaskNode } from '../../../chio/records/swarm.ts';
import type { Refusal } from '../../../chio/refusal.ts';
import type { GraphEdge, GraphNode, GraphSelection } from '../../../ui/graph/index.ts';
import { formatUnits } from '../wording.ts';

export interface Diagram {
  nodes: GraphNode[];
  edges: GraphEdge[];
  isRefused: boolean;
  /** What the refusal points at. */
  faultyNode: string | undefined;
  faultyEdge: string | undefined;
}

/** A task and a join may share an id, so each is marked as what it is. */
export const taskNodeId = (taskId: string): string => `task:${taskId}`;
export const joinNodeId = (joinId: string): string => `join:${joinId}`;

/**
 * An edge that closes a loop ends at a second card for its task. Drawn back to the first card, it
 * would pass behind others and out of the frame.
 */
export const loopNodeId = (taskId: string): string => `loop:${taskId}`;

/** A delegation is known by its place in the graph's list, as a refused graph may repeat one. */
export function edgeIdOf(
  graph: TaskGraph,
  from: string | undefined,
  to: string,
): string | undefined {
  const index = graph.edges.findLastIndex(
    (edge) => edge.fromTaskId === from && edge.toTaskId === to,
  );
  return index < 0 ? undefined : `${index}`;
}

export function diagramOf(graph: TaskGraph, swarm: PartialSwarm, refusal: Refusal | null): Diagram {
  const allocations = new Map<string | undefined, Allocation>(
    swarm.pool?.record.allocations.map((allocation) => [allocation.allocationId, allocation]),
  );
  const predicates = new Map(
    swarm.joins.map(({ record }) => [record.joinId, record.joinPredicate]),
  );
  const faultyEdge = refusal?.edge && edgeIdOf(graph, refusal.edge.from, refusal.edge.to);
  const loopsTo = refusal?.closesLoop && refusal.edge?.to;

  const tasks = graph.nodes.map((node) =>
    taskCard(node, allocations.get(node.budgetAllocationRef)),
  );
  const joins = graph.joins.map(
    ({ joinId, nextTaskId }): GraphNode => ({
      id: joinNodeId(joinId),
      title: joinId,
      detail: `${predicates.get(joinId) ?? 'no receipt'} → ${nextTaskId}`,
      tone: 'frame-alt',
    }),
  );

  const delegations = graph.edges.map(
    ({ fromTaskId, toTaskId }, index): GraphEdge => ({
      id: `${index}`,
      from: taskNodeId(fromTaskId),
      to: `${index}` === faultyEdge && loopsTo ? loopNodeId(toTaskId) : taskNodeId(toTaskId),
      ...(`${index}` === faultyEdge && { tone: 'bad', label: 'refused' }),
    }),
  );
  const results = graph.joins.flatMap(({ joinId, parentTaskIds }) =>
    parentTaskIds.map(
      (parent, index): GraphEdge => ({
        id: `${index}:${joinNodeId(joinId)}`,
        from: taskNodeId(parent),
        to: joinNodeId(joinId),
        tone: 'frame-alt',
      }),
    ),
  );

  return {
    nodes: [...tasks, ...joins, ...(loopsTo ? [loopCard(loopsTo)] : [])],
    edges: [...delegations, ...results],
    isRefused: refusal !== null,
    faultyNode: refusal ? nodeBlamedBy(refusal) : undefined,
    faultyEdge,
  };
}

function nodeBlamedBy({ task, join, edge }: Refusal): string | undefined {
  if (join !== undefined) return joinNodeId(join);

  const taskId = task ?? edge?.to;
  return taskId === undefined ? undefined : taskNodeId(taskId);
}

function loopCard(taskId: string): GraphNode {
  return {
    id: loopNodeId(taskId),
    title: taskId,
    detail: 'again: this closes a loop',
    tone: 'bad',
  };
}

function taskCard({ taskId, depth, parentTaskId }: TaskNode, budget?: Allocation): GraphNode {
  const card = { id: taskNodeId(taskId), title: taskId };
  if (parentTaskId === undefined)
    return { ...card, detail: `depth ${depth} · root`, tone: 'frame' };
  if (!budget) return { ...card, detail: `depth ${depth} · no allocation` };

  const { consumedUnits, maxUnits } = budget;
  return {
    ...card,
    detail: `${formatUnits(consumedUnits)} of ${formatUnits(maxUnits)} spent`,
    meter: share(consumedUnits, maxUnits),
  };
}

export function share(part: bigint, whole: bigint): number {
  return whole === 0n ? 0 : Math.min(1, Number(part) / Number(whole));
}

/**
 * What the URL names if it is drawn, else the fault, else the first delegation. In a refused bundle
 * that one would be taken for the fault.
 */
export function selectionIn(diagram: Diagram, query: URLSearchParams): GraphSelection | null {
  const wishes = [
    ['edge', query.get('edge')],
    ['node', query.get('node')],
    ['edge', diagram.faultyEdge],
    ['node', diagram.faultyNode],
    ['edge', diagram.isRefused ? null : '0'],
  ] as const;

  for (const [kind, id] of wishes) {
    const drawn: { id: string }[] = kind === 'edge' ? diagram.edges : diagram.nodes;
    if (id && drawn.some((element) => element.id === id)) return { kind, id };
  }
  return null;
}
