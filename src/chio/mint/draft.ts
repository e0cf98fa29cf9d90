/** A plan written out as Chio records, with its signatures and inner digests still to come. */

import { type Canonical, canonicalText } from '../canonical.ts';
import { digestOf } from '../crypto/digest.ts';
import {
  type Allocation,
  type Artifact,
  type ContinuationToken,
  type Hop,
  type JoinReceipt,
  KINDS,
  type RouteReceipt,
  type Swarm,
  type TaskGraph,
  type TaskNode,
  type WitnessChain,
} from '../records/swarm.ts';
import { NO_UNITS, rollUp } from '../swarm/units.ts';
import type { Plan, TaskPlan } from './plans.ts';

/** A placeholder that signing fills in. Signing keeps any other value, even a wrong one. */
export const PENDING = '(pending)';

export interface Terms {
  graphId: string;
  planner: string;
  issuer: string;
  startMs: bigint;
  endMs: bigint;
}

interface Delegation {
  child: TaskPlan;
  parent: TaskPlan;
}

export function draftSwarm(plan: Plan, terms: Terms): Swarm {
  const { graphId, issuer, startMs, endMs } = terms;
  const byName = new Map<string | undefined, TaskPlan>(plan.tasks.map((task) => [task.name, task]));
  const delegations = plan.tasks.flatMap((child) => {
    const parent = byName.get(child.parent);
    return parent ? [{ child, parent }] : [];
  });

  const graph = draftGraph(plan, delegations, terms);
  const allocations = delegations.map(({ child }) => draftAllocation(child));
  const allocated = allocations.reduce((sum, allocation) => sum + allocation.maxUnits, 0n);

  const pool = {
    schema: KINDS.pool.schemaId,
    poolId: graph.budgetPoolRef,
    graphId,
    currency: 'USD',
    totalUnits: allocated + allocated / 4n,
    allocations,
  };

  const epoch = {
    schema: KINDS.epoch.schemaId,
    epochId: graph.revocationEpochRef,
    rootHash: PENDING,
    issuedAtUnixMs: startMs,
    validUntilUnixMs: endMs,
    revokedSubjects: [],
    revokedTaskIds: [],
    issuer,
    signature: PENDING,
  };

  const terminal = {
    schema: KINDS.terminal.schemaId,
    receiptId: 'terminal',
    graphId,
    chainId: `chain-${graphId}`,
    terminalTaskIds: graph.nodes.slice(0, 1).map((node) => node.taskId),
    completedTaskIds: graph.nodes.map((node) => node.taskId),
    joinReceiptIds: graph.joins.map((join) => join.joinId),
    routePlanReceiptIds: [...graph.routePlanRefs],
    budgetPoolId: pool.poolId,
    budgetRollups: [...rollUp(allocations).values()],
    revocationEpochRef: epoch.epochId,
    resultDigest: digestOf(`result of ${graphId}`),
    completedAtUnixMs: startMs,
    issuer,
    signature: PENDING,
  };

  return {
    graph: filed('task-graph', graph),
    pool: filed('budget-pool', pool),
    epoch: filed('revocation-epoch', epoch),
    tokens: delegations.map((delegation) => draftToken(delegation, terms)),
    chains: delegations.map((delegation) => draftChain(delegation, terms)),
    joins: plan.joins.map((join) => draftJoin(join, terms)),
    routes: delegations.map(({ child }) => draftRoute(child, terms)),
    terminals: [filed('terminal-graph-receipt', terminal)],
  };
}

function filed<Fields>(name: string, record: Fields): Artifact<Fields> {
  return { path: `${name}.json`, record };
}

function scopeText(scope: Canonical): string {
  return canonicalText(scope, 'plain');
}

function draftGraph(plan: Plan, delegations: Delegation[], terms: Terms): TaskGraph {
  const depths = new Map<string | undefined, number>();
  const fanouts = new Map<string, number>();

  const nodes = plan.tasks.map(({ name, parent, scope }): TaskNode => {
    const depth = (depths.get(parent) ?? -1) + 1;
    const node = { taskId: `task-${name}`, scopeHash: digestOf(scopeText(scope)), depth };
    depths.set(name, depth);
    if (parent === undefined) return node;

    fanouts.set(parent, (fanouts.get(parent) ?? 0) + 1);
    return {
      ...node,
      parentTaskId: `task-${parent}`,
      routePlanRef: `route-${name}`,
      continuationTokenRef: `continuation-${name}`,
      budgetAllocationRef: `budget-${name}`,
    };
  });

  return {
    schema: KINDS.graph.schemaId,
    graphId: terms.graphId,
    rootTransactionRef: `passport-${terms.graphId}`,
    plannerSubject: terms.planner,
    issuer: terms.issuer,
    createdAtUnixMs: terms.startMs,
    expiresAtUnixMs: terms.endMs,
    maxDepth: [...depths.values()].reduce((most, depth) => Math.max(most, depth), 0),
    maxFanout: [...fanouts.values()].reduce((most, fanout) => Math.max(most, fanout), 1),
    multiHopWitnessChains: plan.tasks.some((task) => task.via?.length) || undefined,
    nodes,
    edges: delegations.map(({ parent, child }) => ({
      fromTaskId: `task-${parent.name}`,
      toTaskId: `task-${child.name}`,
      edgeType: 'delegates',
    })),
    joins: plan.joins.map(({ name, parents, next }) => ({
      joinId: `join-${name}`,
      parentTaskIds: parents.map((parent) => `task-${parent}`),
      nextTaskId: `task-${next}`,
    })),
    budgetPoolRef: 'pool',
    revocationEpochRef: 'epoch',
    routePlanRefs: delegations.map(({ child }) => `route-${child.name}`),
    signature: PENDING,
  };
}

function draftAllocation({ name, budget = { active: 1n, consumed: 0n } }: TaskPlan): Allocation {
  return {
    allocationId: `budget-${name}`,
    taskId: `task-${name}`,
    dimensionId: 'usd_minor',
    state: 'active',
    maxUnits: budget.active + budget.consumed,
    ...NO_UNITS,
    activeUnits: budget.active,
    consumedUnits: budget.consumed,
  };
}

function draftToken({ parent, child }: Delegation, terms: Terms): Artifact<ContinuationToken> {
  return filed(`continuation-${child.name}`, {
    schema: KINDS.token.schemaId,
    tokenId: `continuation-${child.name}`,
    graphId: terms.graphId,
    childTaskId: `task-${child.name}`,
    parentTaskId: `task-${parent.name}`,
    parentReceiptIds: [`receipt-${parent.name}`],
    graphSha256: PENDING,
    routePlanReceiptId: `route-${child.name}`,
    budgetAllocationId: `budget-${child.name}`,
    witnessChainRef: `witness-${child.name}`,
    witnessChainSha256: PENDING,
    revocationEpochRef: 'epoch',
    revocationEpochRootHash: PENDING,
    sessionAnchorRef: `session-${terms.graphId}`,
    nonce: `nonce-${child.name}`,
    mode: 'single_use',
    issuedAtUnixMs: terms.startMs,
    expiresAtUnixMs: terms.endMs,
    issuer: terms.issuer,
    signature: PENDING,
  });
}

function draftChain({ parent, child }: Delegation, terms: Terms): Artifact<WitnessChain> {
  const hops: Hop[] = [];
  let held = scopeText(parent.scope);

  for (const scope of [...(child.via ?? []), child.scope].map(scopeText)) {
    hops.push({
      parentCapabilityDigest: digestOf(`capability ${held}`),
      childCapabilityDigest: digestOf(`capability ${scope}`),
      parentScopeHash: digestOf(held),
      childScopeHash: digestOf(scope),
      attenuationRuleId: 'narrow-scope',
      scopeSubsetProof: { normalizedParentScope: held, normalizedChildScope: scope },
      expiresAtUnixMs: terms.endMs,
      issuer: terms.issuer,
      policyDigest: digestOf('delegation policy'),
      witnessSignature: PENDING,
    });
    held = scope;
  }

  return filed(`witness-${child.name}`, {
    schema: KINDS.chain.schemaId,
    chainId: `witness-${child.name}`,
    graphId: terms.graphId,
    parentTaskId: `task-${parent.name}`,
    childTaskId: `task-${child.name}`,
    hops,
  });
}

function draftJoin(join: Plan['joins'][number], terms: Terms): Artifact<JoinReceipt> {
  const pairs = join.parents.map((name) => ({
    taskId: `task-${name}`,
    receiptId: `receipt-${name}`,
  }));

  return filed(`join-${join.name}`, {
    schema: KINDS.join.schemaId,
    joinId: `join-${join.name}`,
    graphId: terms.graphId,
    chainId: `chain-${terms.graphId}`,
    parentSetHash: PENDING,
    dagOrdinal: 1n,
    hlcUnixMs: terms.startMs,
    parentTaskReceipts: pairs,
    expectedParentReceiptIds: pairs.map((pair) => pair.receiptId),
    actualParentReceiptIds: pairs.map((pair) => pair.receiptId),
    joinPredicate: 'all_success',
    resultDigest: digestOf(`result of ${join.name}`),
    nextTaskId: `task-${join.next}`,
    issuer: terms.issuer,
    signature: PENDING,
  });
}

function draftRoute({ name }: TaskPlan, terms: Terms): Artifact<RouteReceipt> {
  return filed(`route-${name}`, {
    schema: KINDS.route.schemaId,
    routePlanId: `route-${name}`,
    graphId: terms.graphId,
    taskId: `task-${name}`,
    selectedRoute: `mcp:${name}`,
    candidateSetDigest: digestOf(`candidates for ${name}`),
    registrySnapshotHash: digestOf('registry'),
    bridgeId: 'mcp',
    protocolTarget: `mcp://${name}-runner`,
    egressContractId: `mcp:egress-${name}`,
    egressConstraints: ['deny-private-network'],
    attenuationDecision: 'accepted',
    policyDigest: digestOf('routing policy'),
    expiresAtUnixMs: terms.endMs,
    issuer: terms.issuer,
    signature: PENDING,
  });
}
