import { type ReactNode, useMemo } from 'react';
import { explain } from '../../../chio/explain.ts';
import type { TaskGraph } from '../../../chio/records/swarm.ts';
import type { Refusal } from '../../../chio/refusal.ts';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { Graph, type GraphNode, type GraphSelection } from '../../../ui/graph/index.ts';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { titled } from '../wording.ts';
import type { Result } from '../workbench.ts';
import {
  type Diagram,
  diagramOf,
  edgeIdOf,
  joinNodeId,
  loopNodeId,
  selectionIn,
  taskNodeId,
} from './diagram.ts';
import { JoinDetail } from './JoinDetail.tsx';
import { TaskDetail } from './TaskDetail.tsx';
import { WitnessChain } from './WitnessChain.tsx';

const SMALL_GRAPH_NODES = 8;

interface ExplorerProps {
  graph: TaskGraph;
  result: Result;
}

export function Explorer({ graph, result }: ExplorerProps): ReactNode {
  const { verdict, swarm } = result;
  const refusal = verdict.verdict === 'rejected' ? verdict.refusal : null;
  const query = useQueryString();

  const diagram = useMemo(() => diagramOf(graph, swarm, refusal), [graph, swarm, refusal]);
  const nodes = useMemo(() => withFaultMarked(diagram, refusal), [diagram, refusal]);
  const selection = useMemo(() => selectionIn(diagram, query), [diagram, query]);

  return (
    <ErrorBoundary subject="The task graph">
      <Section title={titled('Task graph', result)} detail={<Revealed text={graph.graphId} />}>
        <Graph
          label="Task graph"
          nodes={nodes}
          edges={diagram.edges}
          selection={selection}
          onSelect={select}
          selectableEdges
          height={nodes.length > SMALL_GRAPH_NODES ? 480 : 300}
        />
      </Section>
      {selection && <Selected {...{ selection, diagram, graph, result }} />}
    </ErrorBoundary>
  );
}

function select({ kind, id }: GraphSelection): void {
  changeQueryString({ node: null, edge: null, [kind]: id }, { replace: true });
}

function withFaultMarked({ nodes, faultyNode }: Diagram, refusal: Refusal | null): GraphNode[] {
  if (!refusal) return nodes;

  const mark: Partial<GraphNode> = {
    tone: 'bad',
    meter: undefined,
    status: <Status signal="failed">{explain(refusal).headline}</Status>,
    attributes: { 'data-fault': refusal.kind },
  };
  return nodes.map((node) => (node.id === faultyNode ? { ...node, ...mark } : node));
}

function Selected(
  props: ExplorerProps & { selection: GraphSelection; diagram: Diagram },
): ReactNode {
  const { selection, diagram, graph, result } = props;
  const isEdge = selection.kind === 'edge';
  const nodeId = isEdge ? diagram.edges.find(({ id }) => id === selection.id)?.to : selection.id;

  const join = graph.joins.find(({ joinId }) => joinNodeId(joinId) === nodeId);
  if (join) return <JoinDetail join={join} result={result} />;

  // Selecting a task also shows its incoming delegation, and the other way round.
  const task = graph.nodes.find(
    ({ taskId }) => nodeId === taskNodeId(taskId) || nodeId === loopNodeId(taskId),
  );
  const edgeId = isEdge ? selection.id : task && edgeIdOf(graph, task.parentTaskId, task.taskId);
  const edge = graph.edges[Number(edgeId)];

  const parts = [
    edge && <WitnessChain key={`edge ${edgeId}`} edge={edge} result={result} />,
    task && <TaskDetail key="task" task={task} graph={graph} result={result} />,
  ];
  return isEdge ? parts : parts.toReversed();
}
