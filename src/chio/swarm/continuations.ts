import { recordDigest } from '../crypto/preimages.ts';
import { type Inspection, inspect } from '../inspection.ts';
import {
  type Allocation,
  type ContinuationToken,
  type JoinReceipt,
  KINDS,
  type RouteReceipt,
  type TaskNode,
  type WitnessChain,
} from '../records/swarm.ts';
import {
  belongsToGraph,
  hasSchema,
  indexBy,
  type SwarmContext,
  sameSet,
  signedByWitness,
} from './context.ts';

type Token = Inspection<ContinuationToken>;

/** Everything a token can point at, by id. */
interface Referents {
  graphSha256: string;
  joins: Map<string, JoinReceipt>;
  chains: Map<string, WitnessChain>;
  routes: Map<string, RouteReceipt>;
  allocations: Map<string, Allocation>;
}

export function checkContinuations(context: SwarmContext): void {
  const referents = referentsOf(context);
  const nonces = new Set<string>();
  const ids = new Set<string>();

  for (const artifact of context.tokens) {
    const { tokenId: id, childTaskId, joinReceiptId } = artifact.record;
    const token = inspect(artifact, { task: childTaskId });

    headerIsFilled(token, context);
    const child = childOf(token, context);
    isInDate(token, context);
    token.equals('graphSha256', referents.graphSha256, about(token, 'graph digest mismatch'));
    anchorsAreFilled(token);
    hasOneOrigin(token);

    if (joinReceiptId === undefined) {
      followsItsParent(token, child);
      bindsItsWitnessChain(token, referents, context);
    } else {
      followsItsJoin(token, referents);
    }

    bindsItsRoute(token, child, referents);
    bindsItsAllocation(token, child, referents);
    bindsTheEpoch(token, context);
    signedByWitness(token, context, { label: 'continuation', id });
    token.firstOf(nonces, 'nonce', about(token, 'nonce replay'), 'overreach');
    token.firstOf(ids, 'tokenId', `duplicate swarm continuation token: ${id}`);
  }

  everyChildHasItsToken(context);
}

function referentsOf({ graph, joins, chains, routes, pool, profile }: SwarmContext): Referents {
  return {
    graphSha256: recordDigest(graph.record, profile),
    joins: new Map(joins.map(({ record }) => [record.joinId, record])),
    // Chain ids need not be unique, and a token is held to the first chain that has its id.
    chains: new Map(chains.toReversed().map(({ record }) => [record.chainId, record])),
    routes: new Map(routes.map(({ record }) => [record.routePlanId, record])),
    allocations: indexBy(pool.record.allocations, (allocation) => allocation.allocationId),
  };
}

/** The form of most sentences about a token. */
function about(token: Token, fault: string): string {
  return `swarm continuation ${fault}: ${token.record.tokenId}`;
}

function headerIsFilled(token: Token, context: SwarmContext): void {
  hasSchema(token, KINDS.token, 'continuation token');
  token.filled('tokenId', 'swarm continuation token id');
  belongsToGraph(token, context, 'continuation token');
  token.filled('childTaskId', 'swarm continuation child task id');
  token.filled('issuer', 'swarm continuation issuer');
  token.filled('signature', 'swarm continuation signature');
}

function childOf(token: Token, { tasks }: SwarmContext): TaskNode {
  const sentence = `swarm continuation child task is unknown: ${token.record.childTaskId}`;
  return token.names('childTaskId', tasks, sentence);
}

function isInDate(token: Token, { now }: SwarmContext): void {
  token.begun('issuedAtUnixMs', now, about(token, 'token is from the future'));
  token.unexpired('expiresAtUnixMs', now, about(token, 'token is stale'));
}

function anchorsAreFilled(token: Token): void {
  token.filled('sessionAnchorRef', 'swarm continuation session anchor');
  token.filled('nonce', 'swarm continuation nonce');
  token.unique('parentReceiptIds', 'swarm continuation parent receipt');
}

function hasOneOrigin(token: Token): void {
  const hasParent = token.record.parentTaskId !== undefined;
  const hasJoin = token.record.joinReceiptId !== undefined;
  if (hasParent !== hasJoin) return;

  const fault = hasParent ? 'must choose parent task or join receipt' : 'missing parent context';
  throw token.refusal('inconsistent', 'parentTaskId', about(token, fault));
}

function followsItsJoin(token: Token, { joins }: Referents): void {
  const { joinReceiptId, parentReceiptIds, witnessChainRef, witnessChainSha256 } = token.record;
  const unknown = `swarm continuation join receipt is unknown: ${joinReceiptId}`;
  const join = token.names('joinReceiptId', joins, unknown);

  token.equals('childTaskId', join.nextTaskId, about(token, 'join target mismatch'));
  if (!sameSet(parentReceiptIds, join.actualParentReceiptIds)) {
    const sentence = about(token, 'join parent receipts mismatch');
    throw token.refusal('inconsistent', 'parentReceiptIds', sentence, {
      expected: join.actualParentReceiptIds.join(', '),
      actual: parentReceiptIds.join(', '),
    });
  }
  if (witnessChainRef !== undefined || witnessChainSha256 !== undefined) {
    const sentence = about(token, 'witness chain binding without parent task');
    throw token.refusal('inconsistent', 'witnessChainRef', sentence);
  }
}

function followsItsParent(token: Token, child: TaskNode): void {
  token.equals('parentTaskId', child.parentTaskId, about(token, 'parent task mismatch'));
  if (token.record.parentReceiptIds.length === 0) {
    throw token.refusal('missing', 'parentReceiptIds', about(token, 'lacks parent receipt'));
  }
}

function bindsItsWitnessChain(token: Token, { chains }: Referents, context: SwarmContext): void {
  if (token.record.witnessChainRef === undefined) {
    const sentence = about(token, 'witness chain binding missing');
    throw token.refusal('missing', 'witnessChainRef', sentence);
  }
  token.filled('witnessChainRef', 'swarm continuation witness chain ref');

  if (token.record.witnessChainSha256 === undefined) {
    const sentence = about(token, 'witness chain digest missing');
    throw token.refusal('missing', 'witnessChainSha256', sentence);
  }
  token.digest('witnessChainSha256', 'swarm continuation witness chain digest');

  const mismatch = about(token, 'witness chain mismatch');
  const chain = token.names('witnessChainRef', chains, mismatch);
  token.equals('parentTaskId', chain.parentTaskId, mismatch);
  token.equals('childTaskId', chain.childTaskId, mismatch);

  const digest = recordDigest(chain, context.profile);
  token.equals('witnessChainSha256', digest, about(token, 'witness chain digest mismatch'));
}

function bindsItsRoute(token: Token, child: TaskNode, { routes }: Referents): void {
  if (child.routePlanRef === undefined) {
    throw token.refusal('missing', 'routePlanReceiptId', about(token, 'route-plan ref missing'));
  }
  token.equals('routePlanReceiptId', child.routePlanRef, about(token, 'route-plan ref mismatch'));

  const unknown = `swarm continuation route-plan receipt is unknown: ${child.routePlanRef}`;
  const route = token.names('routePlanReceiptId', routes, unknown);
  token.equals('childTaskId', route.taskId, about(token, 'route-plan task mismatch'));
}

function bindsItsAllocation(token: Token, child: TaskNode, { allocations }: Referents): void {
  const ref = child.budgetAllocationRef;
  if (ref === undefined) {
    throw token.refusal('missing', 'budgetAllocationId', about(token, 'budget ref missing'));
  }
  token.equals('budgetAllocationId', ref, about(token, 'budget ref mismatch'));

  const unknown = `swarm continuation budget allocation is unknown: ${ref}`;
  const allocation = token.names('budgetAllocationId', allocations, unknown);
  token.equals('childTaskId', allocation.taskId, about(token, 'budget task mismatch'));

  if (allocation.state !== 'active') {
    const sentence = `swarm budget allocation is not active: ${ref}`;
    throw token.refusal('overreach', 'budgetAllocationId', sentence, {
      expected: 'an active allocation',
      actual: allocation.state,
    });
  }
}

function bindsTheEpoch(token: Token, { epoch }: SwarmContext): void {
  const { epochId, rootHash } = epoch.record;
  token.equals('revocationEpochRef', epochId, about(token, 'revocation epoch mismatch'));
  token.digest('revocationEpochRootHash', 'swarm continuation revocation epoch root');
  token.equals('revocationEpochRootHash', rootHash, about(token, 'revocation epoch root mismatch'));
}

function everyChildHasItsToken({ graph, tokens }: SwarmContext): void {
  const taskOf = new Map(tokens.map(({ record }) => [record.tokenId, record.childTaskId]));

  for (const node of inspect(graph).each('nodes', ({ taskId }) => ({ task: taskId }))) {
    const { taskId, parentTaskId, continuationTokenRef: ref } = node.record;
    const missing = (sentence: string): Error =>
      node.refusal('missing', 'continuationTokenRef', sentence);

    if (ref === undefined && parentTaskId === undefined) continue;
    if (ref === undefined) throw missing(`swarm task continuation token ref missing: ${taskId}`);
    if (!taskOf.has(ref)) throw missing(`missing swarm continuation token: ${ref}`);
    node.equals('taskId', taskOf.get(ref), `swarm continuation token task mismatch: ${ref}`);
  }
}
