import { type ReactNode, useMemo, useState } from 'react';
import { withoutDid } from '../../../chio/crypto/wire.ts';
import type { WitnessChain as Chain, Hop, TaskEdge } from '../../../chio/records/swarm.ts';
import { Graph, type GraphEdge, type GraphNode } from '../../../ui/graph/index.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { abridged } from '../trust/KeyMarks.tsx';
import { formatUtc, titled } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { FileLink } from './FileLink.tsx';
import { ScopeChanges } from './ScopeChanges.tsx';

export function WitnessChain({ edge, result }: { edge: TaskEdge; result: Result }): ReactNode {
  const { fromTaskId, toTaskId } = edge;
  const chain = result.swarm.chains.find(
    ({ record }) => record.parentTaskId === fromTaskId && record.childTaskId === toTaskId,
  );

  return (
    <Section
      title={titled('Witness chain', result)}
      detail={<Revealed text={`${fromTaskId} → ${toTaskId}`} />}
      aside={chain && <FileLink path={chain.path} result={result} />}
    >
      {chain ? (
        <Hops chain={chain.record} faulty={faultyHop(chain.path, result)} />
      ) : (
        <Caution>The bundle holds no witness chain for this delegation.</Caution>
      )}
    </Section>
  );
}

/** The index of the hop in this file that the refusal points at. */
function faultyHop(path: string, { verdict }: Result): number | null {
  if (verdict.verdict !== 'rejected' || verdict.refusal.artifact !== path) return null;

  const index = verdict.refusal.field?.match(/^hops\.(\d+)/)?.[1];
  return index === undefined ? null : Number(index);
}

function Hops({ chain, faulty }: { chain: Chain; faulty: number | null }): ReactNode {
  const { nodes, edges } = useMemo(() => diagramOf(chain.hops, faulty), [chain, faulty]);
  const [chosen, setChosen] = useState(faulty ?? 0);
  const hop = chain.hops[chosen];
  if (!hop) return <Caution>This chain has no hops.</Caution>;

  /** Node 0 is the parent's scope, which stands for the first hop. */
  function choose({ id }: { id: string }): void {
    setChosen(Math.max(Number(id) - 1, 0));
  }

  return (
    <>
      <Graph
        label="Witness chain"
        nodes={nodes}
        edges={edges}
        selection={{ kind: 'node', id: `${chosen + 1}` }}
        onSelect={choose}
        height={124}
      />
      <p className="wrap-anywhere mt-2 mb-1 text-muted">
        Hop {chosen + 1} applies the rule{' '}
        <Isolated className="font-mono text-text" text={hop.attenuationRuleId} /> until{' '}
        {formatUtc(hop.expiresAtUnixMs)}.
      </p>
      <ScopeChanges key={chosen} proof={hop.scopeSubsetProof} />
    </>
  );
}

const FAULT: Partial<GraphNode> = {
  tone: 'bad',
  status: <Status signal="failed">Fails here</Status>,
};

function diagramOf(hops: Hop[], faulty: number | null): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const cards: Omit<GraphNode, 'id'>[] = [
    { title: 'Parent scope', detail: abridged(hops[0]?.parentScopeHash ?? ''), tone: 'frame' },
    ...hops.map((hop, index) => ({
      title: `Hop ${index + 1} of ${hops.length}`,
      detail: `signer ${abridged(withoutDid(hop.issuer))}`,
      status: `grants ${abridged(hop.childScopeHash)}`,
      tone: 'frame-alt' as const,
      ...(index === faulty && FAULT),
    })),
  ];

  return {
    nodes: cards.map((card, index) => ({ ...card, id: `${index}` })),
    edges: cards
      .slice(1)
      .map((_, index) => ({ id: `${index}`, from: `${index}`, to: `${index + 1}` })),
  };
}
