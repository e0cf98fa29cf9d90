/** The eight kinds of swarm artifact. Only types are checked here: values have their own rules. */

import * as v from 'valibot';
import { flagUnlessFalse, listUnlessEmpty, maybe, text, texts, u32, u64 } from './fields.ts';

const taskNode = v.strictObject({
  taskId: text,
  parentTaskId: maybe(text),
  routePlanRef: maybe(text),
  continuationTokenRef: maybe(text),
  budgetAllocationRef: maybe(text),
  scopeHash: text,
  depth: u32,
});

const taskEdge = v.strictObject({ fromTaskId: text, toTaskId: text, edgeType: text });

const taskJoin = v.strictObject({ joinId: text, parentTaskIds: texts, nextTaskId: text });

const taskGraph = v.strictObject({
  schema: text,
  graphId: text,
  rootTransactionRef: text,
  plannerSubject: text,
  issuer: text,
  signature: text,
  createdAtUnixMs: u64,
  expiresAtUnixMs: u64,
  maxDepth: u32,
  maxFanout: u32,
  multiHopWitnessChains: flagUnlessFalse,
  nodes: v.array(taskNode),
  edges: v.array(taskEdge),
  joins: v.array(taskJoin),
  budgetPoolRef: text,
  revocationEpochRef: text,
  routePlanRefs: texts,
});

const continuationToken = v.strictObject({
  schema: text,
  tokenId: text,
  graphId: text,
  childTaskId: text,
  parentTaskId: maybe(text),
  joinReceiptId: maybe(text),
  parentReceiptIds: texts,
  graphSha256: text,
  routePlanReceiptId: text,
  budgetAllocationId: text,
  witnessChainRef: maybe(text),
  witnessChainSha256: maybe(text),
  revocationEpochRef: text,
  revocationEpochRootHash: text,
  sessionAnchorRef: text,
  nonce: text,
  mode: v.picklist(['single_use', 'resumable']),
  issuedAtUnixMs: u64,
  expiresAtUnixMs: u64,
  issuer: text,
  signature: text,
});

const approvalMarker = v.strictObject({
  approval_budget_id: text,
  approval_budget_epoch: u64,
  currency: text,
  root_binding_digest: text,
});

const subsetProof = v.strictObject({
  normalizedParentScope: text,
  normalizedChildScope: text,
  subsetRelations: listUnlessEmpty(
    v.strictObject({ grantKind: text, childIndex: u32, parentIndex: u32, subset: v.boolean() }),
  ),
  restrictedPredicates: listUnlessEmpty(text),
  aggregateBudget: maybe(v.strictObject({ root_binding_digest: text, max_invocations: u32 })),
  cumulativeApproval: maybe(v.strictObject({ bindings: v.array(approvalMarker) })),
});

const hop = v.strictObject({
  parentCapabilityDigest: text,
  childCapabilityDigest: text,
  parentScopeHash: text,
  childScopeHash: text,
  attenuationRuleId: text,
  scopeSubsetProof: subsetProof,
  expiresAtUnixMs: u64,
  issuer: text,
  policyDigest: text,
  witnessSignature: text,
});

const witnessChain = v.strictObject({
  schema: text,
  chainId: text,
  graphId: text,
  parentTaskId: text,
  childTaskId: text,
  hops: v.array(hop),
});

const joinReceipt = v.strictObject({
  schema: text,
  joinId: text,
  graphId: text,
  chainId: text,
  parentSetHash: text,
  dagOrdinal: u64,
  hlcUnixMs: u64,
  parentTaskReceipts: v.array(v.strictObject({ taskId: text, receiptId: text })),
  expectedParentReceiptIds: texts,
  actualParentReceiptIds: texts,
  joinPredicate: text,
  resultDigest: text,
  nextTaskId: text,
  issuer: text,
  signature: text,
});

const routeReceipt = v.strictObject({
  schema: text,
  routePlanId: text,
  graphId: text,
  taskId: text,
  selectedRoute: text,
  candidateSetDigest: text,
  registrySnapshotHash: text,
  bridgeId: text,
  protocolTarget: text,
  egressContractId: text,
  egressConstraints: texts,
  attenuationDecision: text,
  policyDigest: text,
  expiresAtUnixMs: u64,
  issuer: text,
  signature: text,
});

const units = {
  reservedUnits: u64,
  activeUnits: u64,
  consumedUnits: u64,
  releasedUnits: u64,
  reversedUnits: u64,
};

const allocation = v.strictObject({
  allocationId: text,
  taskId: text,
  dimensionId: text,
  state: v.picklist(['reserved', 'active', 'consumed', 'released', 'reversed']),
  maxUnits: u64,
  ...units,
});

const budgetPool = v.strictObject({
  schema: text,
  poolId: text,
  graphId: text,
  currency: text,
  totalUnits: u64,
  allocations: v.array(allocation),
});

const revocationEpoch = v.strictObject({
  schema: text,
  epochId: text,
  rootHash: text,
  issuedAtUnixMs: u64,
  validUntilUnixMs: u64,
  revokedSubjects: texts,
  revokedTaskIds: texts,
  issuer: text,
  signature: text,
});

const rollup = v.strictObject({ dimensionId: text, ...units, totalUnits: u64 });

const terminalReceipt = v.strictObject({
  schema: text,
  receiptId: text,
  graphId: text,
  chainId: text,
  terminalTaskIds: texts,
  completedTaskIds: texts,
  joinReceiptIds: texts,
  routePlanReceiptIds: texts,
  budgetPoolId: text,
  budgetRollups: v.array(rollup),
  revocationEpochRef: text,
  resultDigest: text,
  completedAtUnixMs: u64,
  issuer: text,
  signature: text,
});

export type TaskNode = v.InferOutput<typeof taskNode>;
export type TaskEdge = v.InferOutput<typeof taskEdge>;
export type TaskJoin = v.InferOutput<typeof taskJoin>;
export type TaskGraph = v.InferOutput<typeof taskGraph>;
export type ContinuationToken = v.InferOutput<typeof continuationToken>;
export type ApprovalMarker = v.InferOutput<typeof approvalMarker>;
export type Hop = v.InferOutput<typeof hop>;
export type WitnessChain = v.InferOutput<typeof witnessChain>;
export type JoinReceipt = v.InferOutput<typeof joinReceipt>;
export type RouteReceipt = v.InferOutput<typeof routeReceipt>;
export type Allocation = v.InferOutput<typeof allocation>;
export type BudgetPool = v.InferOutput<typeof budgetPool>;
export type RevocationEpoch = v.InferOutput<typeof revocationEpoch>;
export type Rollup = v.InferOutput<typeof rollup>;
export type TerminalReceipt = v.InferOutput<typeof terminalReceipt>;

export interface ArtifactKind<Fields> {
  /** Its role in the evidence graph. */
  role: string;
  schemaId: string;
  shape: v.GenericSchema<unknown, Fields>;
}

function kind<Fields>(name: string, shape: v.GenericSchema<unknown, Fields>): ArtifactKind<Fields> {
  return { role: `swarm-${name}`, schemaId: `chio.swarm.${name}.v1`, shape };
}

export const KINDS = {
  graph: kind('task-graph', taskGraph),
  pool: kind('budget-pool', budgetPool),
  epoch: kind('revocation-epoch', revocationEpoch),
  token: kind('continuation-token', continuationToken),
  chain: kind('delegation-witness-chain', witnessChain),
  join: kind('join-receipt', joinReceipt),
  route: kind('route-plan-receipt', routeReceipt),
  terminal: kind('terminal-graph-receipt', terminalReceipt),
};

export interface Artifact<Fields> {
  /** Where its file lies in the bundle. */
  path: string;
  record: Fields;
}

/** Lists keep the evidence graph's order, which decides the refusal that comes first. */
export interface Swarm {
  graph: Artifact<TaskGraph>;
  pool: Artifact<BudgetPool>;
  epoch: Artifact<RevocationEpoch>;
  tokens: Artifact<ContinuationToken>[];
  chains: Artifact<WitnessChain>[];
  joins: Artifact<JoinReceipt>[];
  routes: Artifact<RouteReceipt>[];
  terminals: Artifact<TerminalReceipt>[];
}
