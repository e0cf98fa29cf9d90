import { byCodePoint } from '../canonical.ts';
import { hopBodyOf } from '../crypto/preimages.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { type Hop, KINDS, type WitnessChain } from '../records/swarm.ts';
import { checkAttenuation, ScopeCache } from './attenuation.ts';
import { belongsToGraph, hasSchema, type SwarmContext, sealedByWitness } from './context.ts';
import { EdgeSet } from './edgeSet.ts';

type Chain = Inspection<WitnessChain>;

export function checkWitnessChains(context: SwarmContext): void {
  const edges = new EdgeSet(context.graph.record.edges);
  const covered = new EdgeSet();
  const scopes = new ScopeCache();

  for (const artifact of context.chains) {
    const { parentTaskId: from, childTaskId: to } = artifact.record;
    const chain = inspect(artifact, { edge: { from, to } });

    headerIsFilled(chain, context);
    liesOnAnEdge(chain, edges);
    spansBothScopes(chain, context);
    multiHopIsEnabled(chain, context);
    hopsHold(chain, scopes, context);
    isAloneOnItsEdge(chain, covered);
  }

  everyEdgeHasChain(covered, context);
}

/** The form of most sentences about a chain. */
function about(chain: Chain, fault: string): string {
  return `swarm witness ${fault}: ${chain.record.chainId}`;
}

function headerIsFilled(chain: Chain, context: SwarmContext): void {
  hasSchema(chain, KINDS.chain, 'delegation witness chain');
  chain.filled('chainId', 'swarm witness chain id');
  belongsToGraph(chain, context, 'witness chain');
}

function liesOnAnEdge(chain: Chain, edges: EdgeSet): void {
  const { parentTaskId, childTaskId } = chain.record;
  if (edges.has(parentTaskId, childTaskId)) return;

  throw chain.refusal('inconsistent', 'childTaskId', about(chain, 'chain edge mismatch'));
}

function spansBothScopes(chain: Chain, { tasks }: SwarmContext): void {
  const { parentTaskId, childTaskId } = chain.record;
  const hops = chain.each('hops');
  const [first, last] = [hops.at(0), hops.at(-1)];
  if (!first || !last) throw chain.refusal('missing', 'hops', about(chain, 'chain has no hops'));

  const [parent, child] = [parentTaskId, childTaskId].map((id) => tasks.get(id)?.scopeHash);
  first.equals('parentScopeHash', parent, about(chain, 'parent scope mismatch'), 'overreach');
  last.equals('childScopeHash', child, about(chain, 'child scope mismatch'), 'overreach');
}

function multiHopIsEnabled(chain: Chain, { graph }: SwarmContext): void {
  if (chain.record.hops.length === 1 || graph.record.multiHopWitnessChains) return;

  const sentence = `swarm multi-hop witness chain feature gate missing: ${chain.record.chainId}`;
  throw chain.refusal('overreach', 'hops', sentence);
}

function hopsHold(chain: Chain, scopes: ScopeCache, context: SwarmContext): void {
  let previous: Hop | undefined;

  for (const hop of chain.each('hops')) {
    hopIsFilled(hop);
    hop.unexpired('expiresAtUnixMs', context.now, about(chain, 'hop is stale'));
    checkAttenuation(hop, scopes, context);
    hopIsSigned(hop, chain.record, context);
    if (previous) hopContinues(hop, previous, chain);
    previous = hop.record;
  }
}

function hopIsFilled(hop: Inspection<Hop>): void {
  hop.digest('parentCapabilityDigest', 'swarm witness parent capability digest');
  hop.digest('childCapabilityDigest', 'swarm witness child capability digest');
  hop.digest('parentScopeHash', 'swarm witness parent scope hash');
  hop.digest('childScopeHash', 'swarm witness child scope hash');
  hop.filled('attenuationRuleId', 'swarm witness attenuation rule');
  hop.filled('issuer', 'swarm witness issuer');
  hop.digest('policyDigest', 'swarm witness policy digest');
  hop.filled('witnessSignature', 'swarm witness signature');
}

function hopIsSigned(hop: Inspection<Hop>, chain: WitnessChain, context: SwarmContext): void {
  const seal = {
    field: 'witnessSignature',
    signature: hop.record.witnessSignature,
    body: hopBodyOf(chain, hop.record),
  };
  sealedByWitness(hop, context, { label: 'witness', id: chain.chainId }, seal);
}

function hopContinues(hop: Inspection<Hop>, previous: Hop, chain: Chain): void {
  const { childScopeHash: scope, childCapabilityDigest: capability } = previous;

  hop.equals('parentScopeHash', scope, about(chain, 'hop scope discontinuity'));
  hop.equals('parentCapabilityDigest', capability, about(chain, 'hop capability discontinuity'));
}

function isAloneOnItsEdge(chain: Chain, covered: EdgeSet): void {
  const { parentTaskId: from, childTaskId: to } = chain.record;
  if (covered.has(from, to)) {
    const sentence = `duplicate swarm delegation witness chain: ${from} -> ${to}`;
    throw chain.refusal('inconsistent', 'childTaskId', sentence);
  }
  covered.add(from, to);
}

function everyEdgeHasChain(covered: EdgeSet, { graph }: SwarmContext): void {
  const [edge] = graph.record.edges
    .map(({ fromTaskId, toTaskId }) => ({ from: fromTaskId, to: toTaskId }))
    .filter(({ from, to }) => !covered.has(from, to))
    .sort((left, right) => byCodePoint(left.from, right.from) || byCodePoint(left.to, right.to));
  if (!edge) return;

  const sentence = `missing swarm delegation witness chain: ${edge.from} -> ${edge.to}`;
  throw inspect(graph, { edge }).refusal('missing', 'edges', sentence);
}
