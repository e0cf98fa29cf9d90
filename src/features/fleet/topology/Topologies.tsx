import { type ReactNode, useMemo } from 'react';
import { useLocation } from 'wouter';
import { type Agent, agentRoute, shownPresence, type Topology } from '../../../model/agent.ts';
import type { Decision } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import type { Link } from '../../../model/link.ts';
import { useLink, useLoaded, useRows } from '../../../store/rows.ts';
import { Graph, type GraphEdge, type GraphNode } from '../../../ui/graph/index.ts';
import { Section } from '../../../ui/Section.tsx';
import { toneOf } from '../../../ui/Status.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { Age, NeedsYou, StaleSources, useWaits } from '../../related/index.ts';
import { SORT_EVERY_MS } from '../roster/useRoster.ts';
import { PRESENCES, PresenceStatus } from '../states.tsx';

export function Topologies({ selectedKey }: { selectedKey: string | null }): ReactNode {
  const topologies = useRows('topologies').filter(
    ({ nodes, edges }) => nodes.length + edges.length > 0,
  );
  if (!useLoaded('topologies')) return <Loading />;

  return (
    <>
      <StaleSources consequence="its topology may be out of date" />
      {topologies.length === 0 && <Empty>No source has published a topology.</Empty>}
      {topologies.map((topology) => (
        <TopologyGraph key={topology.key} topology={topology} selectedKey={selectedKey} />
      ))}
    </>
  );
}

function TopologyGraph(props: { topology: Topology; selectedKey: string | null }): ReactNode {
  const { topology, selectedKey } = props;
  const [, navigate] = useLocation();
  const link = useLink(topology.source);
  const agents = useRows('agents', { everyMs: SORT_EVERY_MS });
  const waits = useWaits();

  const nodes = useMemo(() => {
    const fleet = new Map(agents.map((agent) => [agent.key, agent]));

    return everyNode(topology).map((node) => {
      const key = keyOf(topology.source, node.id);
      const agent = fleet.get(key);

      return agent ? agentNode(agent, link, waits.agents.get(key)?.[0]) : otherNode(key, node);
    });
  }, [topology, agents, link, waits]);

  const edges = useMemo(() => edgesOf(topology), [topology]);

  return (
    <Section
      title={link?.name ?? 'Topology'}
      detail={
        <>
          as of <Age of={topology.at} suffix=" ago" />
        </>
      }
    >
      <Graph
        label="Topology"
        nodes={nodes}
        edges={edges}
        height="max(20rem, 100dvh - 15rem)"
        selection={selectedKey === null ? null : { kind: 'node', id: selectedKey }}
        onSelect={({ id }) => navigate(agentRoute(id) + location.search)}
      />
    </Section>
  );
}

type TopologyNode = Topology['nodes'][number];

/** The listed nodes, and any that only an edge names. */
function everyNode({ nodes, edges }: Topology): TopologyNode[] {
  const all = new Map(nodes.map((node) => [node.id, node]));

  for (const id of edges.flatMap(({ from, to }) => [from, to])) {
    if (!all.has(id)) all.set(id, { id, label: id, kind: null, status: null });
  }

  return [...all.values()];
}

/** The roster's state is more recent than the snapshot's. */
function agentNode(agent: Agent, link: Link | undefined, request: Decision | undefined): GraphNode {
  const presence = shownPresence(agent, link);
  const needsAgent = agent.directory?.state === 'needs-agent';

  return {
    id: agent.key,
    title: agent.name,
    detail: [needsAgent && 'Needs Agent', agent.kind].filter(Boolean).join(' · '),
    tone: request ? 'attention' : toneOf(PRESENCES[presence].signal),
    status: request ? <NeedsYou request={request} /> : <PresenceStatus presence={presence} />,
  };
}

function otherNode(id: string, { label, kind, status }: TopologyNode): GraphNode {
  return {
    id,
    title: label,
    detail: [kind, status && `reported ${status}`].filter(Boolean).join(' · '),
    tone: 'frame',
    inert: true,
  };
}

function edgesOf({ source, edges }: Topology): GraphEdge[] {
  return edges.map(({ from, to, label, status }) => ({
    id: JSON.stringify([from, to, label]),
    from: keyOf(source, from),
    to: keyOf(source, to),
    label: [label, status].filter(Boolean).join(', '),
  }));
}
