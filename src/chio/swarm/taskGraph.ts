import { findCycle } from '../cycle.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { MAX_U32 } from '../records/fields.ts';
import { KINDS, type TaskEdge, type TaskGraph, type TaskNode } from '../records/swarm.ts';
import type { EdgeRef } from '../refusal.ts';
import { hasSchema, type SwarmContext, signedByWitness } from './context.ts';
import { EdgeSet } from './edgeSet.ts';

type Graph = Inspection<TaskGraph>;
type Nodes = Inspection<TaskNode>[];
type Edges = Inspection<TaskEdge>[];

/** Only the wrapped profile limits a graph's size. */
const CEILINGS = [
  { field: 'nodes', name: 'task', limit: 1024 },
  { field: 'edges', name: 'edge', limit: 4096 },
  { field: 'joins', name: 'join', limit: 1024 },
] as const;

/** The shape of the graph is checked before its signature. */
export function checkTaskGraph(context: SwarmContext): void {
  const graph = inspect(context.graph);
  const nodes = graph.each('nodes', (node) => ({ task: node.taskId }));
  const edges = graph.each('edges', (edge) => ({ edge: endsOf(edge) }));

  headerIsFilled(graph);
  isInDate(graph, context);
  sizeIsAllowed(graph, context);
  tasksAreDistinct(nodes);
  hasOneRoot(graph);
  onlyTheRootLacksParent(nodes);
  edgesJoinKnownTasks(edges, context);
  edgesAreDistinct(edges);
  parentsHaveEdges(nodes, graph);
  joinsAreWellFormed(graph, context);
  graph.unique('routePlanRefs', 'swarm route plan ref');
  hasNoCycle(graph, context);
  edgesDescendOneLevel(edges, context);
  depthIsWithinLimit(nodes, graph);
  fanoutIsWithinLimit(edges, graph);
  signedByWitness(graph, context, { label: 'task graph', id: graph.record.graphId });
}

function endsOf(edge: TaskEdge): EdgeRef {
  return { from: edge.fromTaskId, to: edge.toTaskId };
}

function headerIsFilled(graph: Graph): void {
  hasSchema(graph, KINDS.graph, 'task graph');
  graph.filled('graphId', 'swarm graph id');
  graph.filled('rootTransactionRef', 'swarm root transaction ref');
  graph.filled('plannerSubject', 'swarm planner subject');
  graph.filled('issuer', 'swarm issuer');
  graph.filled('signature', 'swarm task graph signature');
  graph.filled('budgetPoolRef', 'swarm budget pool ref');
  graph.filled('revocationEpochRef', 'swarm revocation epoch ref');
}

function isInDate(graph: Graph, { now }: SwarmContext): void {
  graph.begun('createdAtUnixMs', now, 'swarm task graph is from the future');
  graph.unexpired('expiresAtUnixMs', now, 'swarm task graph is expired');
}

function sizeIsAllowed(graph: Graph, { profile }: SwarmContext): void {
  if (graph.record.nodes.length === 0) {
    throw graph.refusal('malformed', 'nodes', 'swarm task graph requires at least one task');
  }

  for (const { field, name, limit } of profile === 'wrapped' ? CEILINGS : []) {
    const count = graph.record[field].length;
    if (count <= limit) continue;

    throw graph.refusal('oversized', field, `swarm task graph exceeds its ${name} ceiling`, {
      expected: `at most ${limit}`,
      actual: `${count}`,
    });
  }

  if (graph.record.maxFanout === 0) {
    throw graph.refusal('malformed', 'maxFanout', 'swarm task graph max_fanout must be positive');
  }
}

function tasksAreDistinct(nodes: Nodes): void {
  const seen = new Set<string>();
  for (const node of nodes) {
    node.filled('taskId', 'swarm task id');
    node.filled('scopeHash', 'swarm task scope hash');
    node.digest('scopeHash', 'swarm task scope hash');
    node.firstOf(seen, 'taskId', `duplicate swarm task id: ${node.record.taskId}`);
  }
}

function hasOneRoot(graph: Graph): void {
  const roots = graph.record.nodes.filter(
    (node) => node.depth === 0 && node.parentTaskId === undefined,
  );
  if (roots.length === 1) return;

  throw graph.refusal('inconsistent', 'nodes', 'swarm task graph requires exactly one root task', {
    expected: '1',
    actual: `${roots.length}`,
    task: roots[1]?.taskId,
  });
}

function onlyTheRootLacksParent(nodes: Nodes): void {
  for (const node of nodes) {
    const { taskId, depth, parentTaskId } = node.record;

    if (depth === 0 && parentTaskId !== undefined) {
      const sentence = `swarm root-depth task has parent: ${taskId}`;
      throw node.refusal('inconsistent', 'parentTaskId', sentence);
    }
    if (depth > 0 && parentTaskId === undefined) {
      const sentence = `swarm non-root task missing parent: ${taskId}`;
      throw node.refusal('inconsistent', 'parentTaskId', sentence);
    }
  }
}

function edgesJoinKnownTasks(edges: Edges, { tasks }: SwarmContext): void {
  for (const edge of edges) {
    edge.filled('fromTaskId', 'swarm edge source');
    edge.filled('toTaskId', 'swarm edge target');
    edge.filled('edgeType', 'swarm edge type');
    edge.names('fromTaskId', tasks, `unknown swarm edge source: ${edge.record.fromTaskId}`);
    edge.names('toTaskId', tasks, `unknown swarm edge target: ${edge.record.toTaskId}`);
  }
}

function edgesAreDistinct(edges: Edges): void {
  const seen = new EdgeSet();
  for (const edge of edges) {
    const { fromTaskId, toTaskId } = edge.record;
    if (seen.has(fromTaskId, toTaskId)) {
      throw edge.refusal('inconsistent', 'toTaskId', 'duplicate swarm task graph edge');
    }
    seen.add(fromTaskId, toTaskId);
  }
}

function parentsHaveEdges(nodes: Nodes, graph: Graph): void {
  const edges = new EdgeSet(graph.record.edges);
  for (const node of nodes) {
    const { taskId, parentTaskId } = node.record;
    if (parentTaskId === undefined || edges.has(parentTaskId, taskId)) continue;

    const sentence = `swarm task parent edge missing: ${parentTaskId} -> ${taskId}`;
    throw node.refusal('inconsistent', 'parentTaskId', sentence);
  }
}

function joinsAreWellFormed(graph: Graph, { tasks }: SwarmContext): void {
  const seen = new Set<string>();

  for (const join of graph.each('joins', ({ joinId }) => ({ join: joinId }))) {
    const { joinId, nextTaskId, parentTaskIds } = join.record;
    const parentFault = (sentence: string): Error =>
      join.refusal('inconsistent', 'parentTaskIds', `swarm join ${sentence}`);

    join.filled('joinId', 'swarm join id');
    join.filled('nextTaskId', 'swarm join next task id');
    join.firstOf(seen, 'joinId', `duplicate swarm join id: ${joinId}`);
    if (parentTaskIds.length === 0) throw parentFault(`requires parents: ${joinId}`);
    if (parentTaskIds.length === 1) throw parentFault(`requires at least two parents: ${joinId}`);
    join.names('nextTaskId', tasks, `swarm join next task is unknown: ${nextTaskId}`);

    join.unique('parentTaskIds', 'swarm join parent task');
    for (const parent of parentTaskIds) {
      if (parent === nextTaskId) throw parentFault(`next task is a parent: ${joinId}`);
      if (!tasks.has(parent)) throw parentFault(`parent task is unknown: ${parent}`);
    }
  }
}

function hasNoCycle(graph: Graph, { tasks }: SwarmContext): void {
  const cycle = findCycle(tasks.keys(), graph.record.edges.map(endsOf));
  const task = cycle[0]?.from;
  if (task === undefined) return;

  // Where the walk entered the loop says nothing about the fault: the edge that leads back up does.
  const depthOf = (id: string): number => tasks.get(id)?.depth ?? 0;
  const edge = cycle.findLast(({ from, to }) => depthOf(to) <= depthOf(from));
  throw graph.refusal('inconsistent', 'edges', `swarm task graph cycle at ${task}`, {
    task,
    edge,
    closesLoop: true,
  });
}

function edgesDescendOneLevel(edges: Edges, { tasks }: SwarmContext): void {
  for (const edge of edges) {
    const { from, to } = endsOf(edge.record);
    const sourceDepth = tasks.get(from)?.depth ?? 0;
    const targetDepth = tasks.get(to)?.depth;

    if (sourceDepth === MAX_U32) {
      throw edge.refusal('malformed', 'fromTaskId', 'swarm task depth overflow');
    }
    if (targetDepth !== sourceDepth + 1) {
      const sentence = `swarm task depth mismatch: ${from} -> ${to}`;
      throw edge.refusal('inconsistent', 'toTaskId', sentence, {
        expected: `depth ${sourceDepth + 1}`,
        actual: `depth ${targetDepth}`,
      });
    }
  }
}

function depthIsWithinLimit(nodes: Nodes, graph: Graph): void {
  const { maxDepth } = graph.record;
  const node = nodes.find(({ record }) => record.depth > maxDepth);
  if (!node) return;

  throw node.refusal('overreach', 'depth', `swarm task exceeds max depth: ${node.record.taskId}`, {
    expected: `at most ${maxDepth}`,
    actual: `${node.record.depth}`,
  });
}

function fanoutIsWithinLimit(edges: Edges, graph: Graph): void {
  const { maxFanout } = graph.record;
  const counts = new Map<string, number>();

  for (const edge of edges) {
    const task = edge.record.fromTaskId;
    const count = (counts.get(task) ?? 0) + 1;
    counts.set(task, count);
    if (count <= maxFanout) continue;

    throw edge.refusal('overreach', 'fromTaskId', `swarm task exceeds max fanout: ${task}`, {
      task,
      expected: `at most ${maxFanout}`,
      actual: `${graph.record.edges.filter((other) => other.fromTaskId === task).length}`,
    });
  }
}
