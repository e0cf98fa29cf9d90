import { describe, expect, it } from 'vitest';
import { digestOf } from '../crypto/digest.ts';
import { MAX_U64 } from '../records/fields.ts';
import {
  DIGEST,
  KEYS,
  NOT_A_POINT,
  NOW,
  STRANGER,
  sentenceFor,
  verdictFor,
  WRONG_SIGNATURE,
  withCopy,
  withoutFirst,
  withTwin,
} from '../testing/forge.ts';

const now = BigInt(NOW);

function refuses(title: string, cases: Record<string, object>) {
  describe(title, () => {
    it.each(Object.entries(cases))('says "%s"', async (sentence, edits) => {
      expect(await sentenceFor(edits)).toBe(sentence);
    });
  });
}

describe('an empty field', () => {
  it.each([
    ['graph.graphId', 'graph id'],
    ['graph.rootTransactionRef', 'root transaction ref'],
    ['graph.plannerSubject', 'planner subject'],
    ['graph.issuer', 'issuer'],
    ['graph.signature', 'task graph signature'],
    ['graph.budgetPoolRef', 'budget pool ref'],
    ['graph.revocationEpochRef', 'revocation epoch ref'],
    ['graph.nodes.1.taskId', 'task id'],
    ['graph.nodes.1.scopeHash', 'task scope hash'],
    ['graph.edges.0.fromTaskId', 'edge source'],
    ['graph.edges.0.toTaskId', 'edge target'],
    ['graph.edges.0.edgeType', 'edge type'],
    ['graph.joins.0.joinId', 'join id'],
    ['graph.joins.0.nextTaskId', 'join next task id'],
    ['graph.joins.0.parentTaskIds.0', 'join parent task'],
    ['graph.routePlanRefs.0', 'route plan ref'],
    ['route.routePlanId', 'route plan id'],
    ['route.taskId', 'route task id'],
    ['route.selectedRoute', 'selected route'],
    ['route.bridgeId', 'route bridge id'],
    ['route.protocolTarget', 'route protocol target'],
    ['route.egressContractId', 'route egress contract id'],
    ['route.egressConstraints.0', 'route-plan egress constraint'],
    ['route.attenuationDecision', 'route attenuation decision'],
    ['route.issuer', 'route-plan issuer'],
    ['route.signature', 'route-plan signature'],
    ['join.joinId', 'join receipt id'],
    ['join.chainId', 'join receipt chain id'],
    ['join.joinPredicate', 'join predicate'],
    ['join.issuer', 'join receipt issuer'],
    ['join.signature', 'join receipt signature'],
    ['join.expectedParentReceiptIds.0', 'expected parent receipt'],
    ['join.actualParentReceiptIds.0', 'actual parent receipt'],
    ['join.parentTaskReceipts.0.taskId', 'join parent task receipt task'],
    ['join.parentTaskReceipts.0.receiptId', 'join parent task receipt receipt'],
    ['pool.poolId', 'budget pool id'],
    ['pool.graphId', 'budget graph id'],
    ['pool.currency', 'budget currency'],
    ['pool.allocations.0.allocationId', 'budget allocation id'],
    ['pool.allocations.0.taskId', 'budget task id'],
    ['pool.allocations.0.dimensionId', 'budget allocation dimension'],
    ['epoch.epochId', 'revocation epoch id'],
    ['epoch.issuer', 'revocation epoch issuer'],
    ['epoch.signature', 'revocation epoch signature'],
    ['epoch.revokedSubjects.0', 'revoked subject'],
    ['terminal.receiptId', 'terminal receipt id'],
    ['terminal.chainId', 'terminal receipt chain id'],
    ['terminal.terminalTaskIds.0', 'terminal task'],
    ['terminal.completedTaskIds.0', 'completed task'],
    ['terminal.joinReceiptIds.0', 'terminal join receipt'],
    ['terminal.routePlanReceiptIds.0', 'terminal route-plan receipt'],
    ['terminal.issuer', 'terminal receipt issuer'],
    ['terminal.signature', 'terminal receipt signature'],
    ['terminal.budgetRollups.0.dimensionId', 'terminal budget dimension'],
    ['token.tokenId', 'continuation token id'],
    ['token.childTaskId', 'continuation child task id'],
    ['token.issuer', 'continuation issuer'],
    ['token.signature', 'continuation signature'],
    ['token.sessionAnchorRef', 'continuation session anchor'],
    ['token.nonce', 'continuation nonce'],
    ['token.parentReceiptIds.0', 'continuation parent receipt'],
    ['token.witnessChainRef', 'continuation witness chain ref'],
    ['hop.attenuationRuleId', 'witness attenuation rule'],
    ['hop.issuer', 'witness issuer'],
    ['hop.witnessSignature', 'witness signature'],
  ])('is refused in %s', async (path, label) => {
    expect(await sentenceFor({ [path]: '' })).toBe(`swarm ${label} must not be empty`);
  });
});

describe('a digest in capitals', () => {
  it.each([
    ['graph.nodes.0.scopeHash', 'task scope hash'],
    ['route.candidateSetDigest', 'candidate set digest'],
    ['route.registrySnapshotHash', 'registry snapshot hash'],
    ['route.policyDigest', 'route policy digest'],
    ['join.parentSetHash', 'join parent set hash'],
    ['join.resultDigest', 'join result digest'],
    ['epoch.rootHash', 'revocation epoch root'],
    ['terminal.resultDigest', 'terminal result digest'],
    ['token.witnessChainSha256', 'continuation witness chain digest'],
    ['token.revocationEpochRootHash', 'continuation revocation epoch root'],
    ['hop.parentCapabilityDigest', 'witness parent capability digest'],
    ['hop.childCapabilityDigest', 'witness child capability digest'],
    ['swarm.chains.3.record.hops.1.parentScopeHash', 'witness parent scope hash'],
    ['swarm.chains.3.record.hops.0.childScopeHash', 'witness child scope hash'],
    ['hop.policyDigest', 'witness policy digest'],
  ])('is refused in %s', async (path, label) => {
    expect(await sentenceFor({ [path]: DIGEST.toUpperCase() })).toBe(
      `swarm ${label} must be a lowercase sha256 digest`,
    );
  });
});

describe('a repeated entry', () => {
  it.each([
    ['graph.joins.0.parentTaskIds', 'join parent task: task-build'],
    ['graph.routePlanRefs', 'route plan ref: route-build'],
    ['graph.nodes', 'task id: task-release'],
    ['graph.edges', 'task graph edge'],
    ['graph.joins', 'join id: join-checks'],
    ['route.egressConstraints', 'route-plan egress constraint: deny-private-network'],
    ['join.expectedParentReceiptIds', 'expected parent receipt: receipt-build'],
    ['join.actualParentReceiptIds', 'actual parent receipt: receipt-build'],
    ['pool.allocations', 'budget allocation: budget-build'],
    ['terminal.terminalTaskIds', 'terminal task: task-release'],
    ['terminal.completedTaskIds', 'completed task: task-release'],
    ['terminal.joinReceiptIds', 'terminal join receipt: join-checks'],
    ['terminal.routePlanReceiptIds', 'terminal route-plan receipt: route-build'],
    ['terminal.budgetRollups', 'terminal budget rollup: usd_minor'],
    ['token.parentReceiptIds', 'continuation parent receipt: receipt-release'],
  ])('is refused in %s', async (path, ending) => {
    const edits = { [path]: (list) => [...list, list[0]] };
    expect(await sentenceFor(edits)).toBe(`duplicate swarm ${ending}`);
  });
});

describe('another schema or graph', () => {
  it.each([
    ['graph', 'task graph'],
    ['route', 'route-plan receipt'],
    ['join', 'join receipt'],
    ['pool', 'budget pool'],
    ['epoch', 'revocation epoch'],
    ['terminal', 'terminal receipt'],
    ['token', 'continuation token'],
    ['chain', 'delegation witness chain'],
  ])('refuses a %s of an unknown schema', async (artifact, label) => {
    expect(await sentenceFor({ [`${artifact}.schema`]: 'v2' })).toBe(
      `unsupported swarm ${label} schema: v2`,
    );
  });

  it.each([
    ['route', 'route plan'],
    ['join', 'join receipt'],
    ['pool', 'budget pool'],
    ['terminal', 'terminal receipt'],
    ['token', 'continuation token'],
    ['chain', 'witness chain'],
  ])('refuses a %s from another graph', async (artifact, label) => {
    expect(await sentenceFor({ [`${artifact}.graphId`]: 'other' })).toBe(
      `swarm ${label} graph id mismatch`,
    );
  });
});

describe.each([
  ['graph', 'task graph', 'graph'],
  ['route', 'route-plan', 'route-build'],
  ['join', 'join receipt', 'join-checks'],
  ['epoch', 'revocation epoch', 'epoch'],
  ['terminal', 'terminal receipt', 'terminal'],
  ['token', 'continuation', 'continuation-build'],
  ['hop', 'witness', 'witness-build'],
])('the signature on a %s', (artifact, label, id) => {
  const signature = artifact === 'hop' ? 'hop.witnessSignature' : `${artifact}.signature`;

  it('needs a trusted witness, and names the stranger', async () => {
    const { refusal } = await verdictFor({ [`${artifact}.issuer`]: STRANGER.did });

    expect(refusal).toMatchObject({
      sentence: `swarm ${label} issuer is not ${artifact === 'epoch' ? 'pinned' : 'trusted'}: ${id}`,
      kind: 'untrusted',
      signer: { role: 'witness', key: STRANGER.publicKey },
    });
  });

  it('must decode', async () => {
    expect(await sentenceFor({ [signature]: 'abcd' })).toBe(
      `swarm ${label} signature invalid: ${id}: invalid signature: crypto hex input has an incorrect encoded length`,
    );
  });

  it('must verify', async () => {
    expect((await verdictFor({ [signature]: WRONG_SIGNATURE })).refusal).toMatchObject({
      sentence: `swarm ${label} signature invalid: ${id}`,
      kind: 'altered',
    });
  });
});

refuses('an issuer', {
  'swarm witness issuer did:chio is not self-certifying': {
    'route.issuer': `did:chio:${KEYS.witness.publicKey.toUpperCase()}`,
  },
  'swarm witness issuer public key invalid: invalid public key: not a point on the curve': {
    'route.issuer': NOT_A_POINT,
  },
  'swarm task graph issuer is not trusted: graph': { 'graph.issuer': KEYS.root.did },
});

const edge = (fromTaskId: string, toTaskId: string) => withCopy({ fromTaskId, toTaskId });

refuses('the task graph', {
  'swarm task graph is from the future': { 'graph.createdAtUnixMs': now + 1n },
  'swarm task graph is expired': { 'graph.expiresAtUnixMs': now },
  'swarm task graph requires at least one task': { 'graph.nodes': [] },
  'swarm task graph exceeds its task ceiling': { 'graph.nodes': ([n]) => Array(1025).fill(n) },
  'swarm task graph exceeds its edge ceiling': { 'graph.edges': ([e]) => Array(4097).fill(e) },
  'swarm task graph exceeds its join ceiling': { 'graph.joins': ([j]) => Array(1025).fill(j) },
  'swarm task graph max_fanout must be positive': { 'graph.maxFanout': 0 },
  'swarm task graph requires exactly one root task': { 'graph.nodes': withCopy({ taskId: 'x' }) },
  'swarm root-depth task has parent: task-build': { 'graph.nodes.1.depth': 0 },
  'swarm non-root task missing parent: task-build': { 'graph.nodes.1.parentTaskId': undefined },
  'unknown swarm edge source: x': { 'graph.edges.0.fromTaskId': 'x' },
  'unknown swarm edge target: x': { 'graph.edges.0.toTaskId': 'x' },
  'swarm task parent edge missing: task-release -> task-build': { 'graph.edges': withoutFirst },
  'swarm join requires parents: join-checks': { 'graph.joins.0.parentTaskIds': [] },
  'swarm join requires at least two parents: join-checks': {
    'graph.joins.0.parentTaskIds': withoutFirst,
  },
  'swarm join next task is unknown: x': { 'graph.joins.0.nextTaskId': 'x' },
  'swarm join next task is a parent: join-checks': { 'graph.joins.0.nextTaskId': 'task-test' },
  'swarm join parent task is unknown: x': { 'graph.joins.0.parentTaskIds.1': 'x' },
  'swarm task graph cycle at task-build': { 'graph.edges': edge('task-build', 'task-release') },
  'swarm task depth overflow': {
    'graph.nodes.3.depth': 2 ** 32 - 1,
    'graph.edges': (edges) => edges.toReversed(),
  },
  'swarm task depth mismatch: task-build -> task-test': {
    'graph.edges': edge('task-build', 'task-test'),
  },
  'swarm task exceeds max depth: task-canary': { 'graph.maxDepth': 1 },
  'swarm task exceeds max fanout: task-release': { 'graph.maxFanout': 2 },
});

refuses('delegation evidence', {
  'signed swarm delegation evidence missing: continuation tokens and witness chains are required': {
    'swarm.chains': [],
  },
});

refuses('a route plan', {
  'swarm route-plan egress constraints missing: route-build': { 'route.egressConstraints': [] },
  'unsupported swarm route-plan egress constraint: x': { 'route.egressConstraints.1': 'x' },
  'swarm route-plan selected route bridge mismatch: route-build': { 'route.selectedRoute': 'mcp' },
  'swarm route-plan protocol target bridge mismatch: route-build': {
    'route.protocolTarget': 'mcp:host',
  },
  'swarm route-plan egress contract bridge mismatch: route-build': {
    'route.egressContractId': 'a2a:x',
  },
  'swarm route-plan attenuation was not accepted': { 'route.attenuationDecision': 'denied' },
  'swarm route-plan receipt is stale: route-build': { 'route.expiresAtUnixMs': now },
  'swarm route-plan task is unknown: x': { 'route.taskId': 'x' },
  'unknown swarm route-plan ref: x': { 'route.routePlanId': 'x' },
  'duplicate swarm route-plan receipt: route-build': {
    'swarm.routes': withTwin({ policyDigest: DIGEST }),
  },
  'missing swarm route-plan receipt: route-canary': { 'swarm.routes': (all) => all.slice(0, 1) },
});

refuses('a join receipt', {
  'swarm join receipt dag ordinal must be positive: join-checks': { 'join.dagOrdinal': 0n },
  'swarm join receipt is from the future: join-checks': { 'join.hlcUnixMs': now + 1n },
  'unknown swarm join receipt: x': { 'join.joinId': 'x' },
  'swarm join receipt next task mismatch: join-checks': { 'join.nextTaskId': 'task-release' },
  'swarm join receipt parent count mismatch: join-checks': {
    'join.expectedParentReceiptIds': withoutFirst,
  },
  'swarm join receipt predicate unsupported: quorum:3': { 'join.joinPredicate': 'quorum:3' },
  'swarm join receipt predicate unsupported: quorum:0': { 'join.joinPredicate': 'quorum:0' },
  'swarm join receipt parent set mismatch: join-checks': { 'join.actualParentReceiptIds.0': 'x' },
  'swarm join receipt parent set hash mismatch: join-checks': { 'join.parentSetHash': DIGEST },
  'swarm join receipt parent task receipts mismatch: join-checks': {
    'join.expectedParentReceiptIds': (ids) => ids.toReversed(),
  },
  'duplicate swarm join parent task receipt task: task-build': {
    'join.parentTaskReceipts': ([first]) => [first, first],
  },
  'duplicate swarm join receipt: join-checks': { 'swarm.joins': withTwin({ dagOrdinal: 2n }) },
  'missing swarm join receipt: join-checks': { 'swarm.joins': [] },
});

refuses('the budget pool', {
  'swarm budget allocation unit overflow': { 'pool.allocations.0.reservedUnits': MAX_U64 },
  'swarm budget allocation unit rollup mismatch: budget-build': {
    'pool.allocations.0.maxUnits': 1n,
  },
  'swarm budget allocation has no active units: budget-build': {
    'pool.allocations.0.activeUnits': 0n,
    'pool.allocations.0.releasedUnits': 600n,
  },
  'swarm budget allocation overflow': {
    'pool.allocations.0.activeUnits': MAX_U64 - 1400n,
    'pool.allocations.0.maxUnits': MAX_U64,
  },
  'swarm budget allocations exceed pool total': { 'pool.totalUnits': 6499n },
  'swarm budget pool ref mismatch': { 'pool.poolId': 'x' },
  'swarm budget allocation task is unknown: x': { 'pool.allocations.0.taskId': 'x' },
});

refuses('the revocation epoch', {
  'swarm revocation epoch ref mismatch': { 'epoch.epochId': 'x' },
  'swarm revocation epoch is from the future': { 'epoch.issuedAtUnixMs': now + 1n },
  'swarm revocation epoch window is empty': { 'epoch.validUntilUnixMs': now - 1000n },
  'swarm revocation epoch is stale': { 'epoch.validUntilUnixMs': now },
  'swarm revocation epoch root mismatch': { 'epoch.rootHash': DIGEST },
  [`swarm authority subject is revoked: ${KEYS.witness.did}`]: {
    'epoch.revokedSubjects': ['planner', KEYS.witness.did],
  },
  'swarm authority subject is revoked: planner': { 'epoch.revokedSubjects': ['planner'] },
  [`swarm authority subject is revoked: ${KEYS.witness.publicKey}`]: {
    'hop.issuer': KEYS.witness.publicKey,
    'epoch.revokedSubjects': [KEYS.witness.publicKey],
  },
  'swarm task is revoked: task-test': { 'epoch.revokedTaskIds': ['x', 'task-test', 'task-build'] },
});

refuses('a terminal receipt', {
  'missing swarm terminal graph receipt': { 'swarm.terminals': [] },
  'swarm terminal budget pool mismatch: terminal': { 'terminal.budgetPoolId': 'x' },
  'swarm terminal revocation epoch mismatch: terminal': { 'terminal.revocationEpochRef': 'x' },
  'swarm terminal receipt is from the future: terminal': { 'terminal.completedAtUnixMs': now + 1n },
  'duplicate swarm terminal receipt: terminal': { 'swarm.terminals': withTwin({ chainId: 'x' }) },
  'swarm terminal task is unknown: x': { 'terminal.terminalTaskIds.0': 'x' },
  'swarm terminal completed task set mismatch: terminal': { 'terminal.completedTaskIds.0': 'x' },
  'swarm terminal join receipt set mismatch: terminal': { 'terminal.joinReceiptIds': [] },
  'swarm terminal route-plan set mismatch: terminal': { 'terminal.routePlanReceiptIds.4': 'x' },
  'swarm terminal budget rollup overflow': { 'terminal.budgetRollups.0.reservedUnits': MAX_U64 },
  'swarm terminal budget rollup total mismatch: usd_minor': {
    'terminal.budgetRollups.0.totalUnits': 1n,
  },
  'swarm terminal budget rollup mismatch: terminal': {
    'terminal.budgetRollups.0.activeUnits': (units) => units - 1n,
    'terminal.budgetRollups.0.releasedUnits': 1n,
  },
});

refuses('a terminal receipt with an extra, empty rollup', {
  'swarm terminal budget rollup mismatch: terminal': {
    'terminal.budgetRollups': withCopy({
      dimensionId: 'x',
      activeUnits: 0n,
      consumedUnits: 0n,
      totalUnits: 0n,
    }),
  },
});

/** The deploy task's token, made to follow the join and not its parent. */
const afterJoin = (changes = {}) => ({
  'swarm.tokens.2.record': (token) => ({
    ...token,
    parentTaskId: undefined,
    witnessChainRef: undefined,
    witnessChainSha256: undefined,
    joinReceiptId: 'join-checks',
    parentReceiptIds: ['receipt-test', 'receipt-build'],
    ...changes,
  }),
});

const ofToken = (fault: string, task = 'build') =>
  `swarm continuation ${fault}: continuation-${task}`;

refuses('a continuation token', {
  'swarm continuation child task is unknown: x': { 'token.childTaskId': 'x' },
  [ofToken('token is from the future')]: { 'token.issuedAtUnixMs': now + 1n },
  [ofToken('token is stale')]: { 'token.expiresAtUnixMs': now },
  [ofToken('graph digest mismatch')]: { 'token.graphSha256': DIGEST },
  [ofToken('must choose parent task or join receipt')]: { 'token.joinReceiptId': '' },
  [ofToken('missing parent context')]: { 'token.parentTaskId': undefined },
  'swarm continuation join receipt is unknown: x': afterJoin({ joinReceiptId: 'x' }),
  [ofToken('join target mismatch', 'deploy')]: afterJoin({ childTaskId: 'task-test' }),
  [ofToken('join parent receipts mismatch', 'deploy')]: afterJoin({ parentReceiptIds: [] }),
  [ofToken('witness chain binding without parent task', 'deploy')]: afterJoin({
    witnessChainSha256: DIGEST,
  }),
  [ofToken('parent task mismatch')]: { 'token.parentTaskId': 'task-test' },
  [ofToken('lacks parent receipt')]: { 'token.parentReceiptIds': [] },
  [ofToken('witness chain binding missing')]: { 'token.witnessChainRef': undefined },
  [ofToken('witness chain digest missing')]: { 'token.witnessChainSha256': undefined },
  [ofToken('witness chain mismatch')]: { 'token.witnessChainRef': 'witness-test' },
  [ofToken('witness chain digest mismatch')]: { 'token.witnessChainSha256': DIGEST },
  [ofToken('route-plan ref missing')]: { 'graph.nodes.1.routePlanRef': undefined },
  [ofToken('route-plan ref mismatch')]: { 'token.routePlanReceiptId': 'route-test' },
  'swarm continuation route-plan receipt is unknown: x': {
    'graph.nodes.1.routePlanRef': 'x',
    'token.routePlanReceiptId': 'x',
  },
  [ofToken('route-plan task mismatch')]: { 'route.taskId': 'task-test' },
  [ofToken('budget ref missing')]: { 'graph.nodes.1.budgetAllocationRef': undefined },
  [ofToken('budget ref mismatch')]: { 'token.budgetAllocationId': 'budget-test' },
  'swarm continuation budget allocation is unknown: budget-build': {
    'pool.allocations.0.allocationId': 'x',
  },
  [ofToken('budget task mismatch')]: { 'pool.allocations.0.taskId': 'task-test' },
  'swarm budget allocation is not active: budget-build': { 'pool.allocations.0.state': 'released' },
  [ofToken('revocation epoch mismatch')]: { 'token.revocationEpochRef': 'x' },
  [ofToken('revocation epoch root mismatch')]: { 'token.revocationEpochRootHash': DIGEST },
  [ofToken('nonce replay', 'test')]: { 'token.nonce': 'nonce-test', 'token.mode': 'resumable' },
  'duplicate swarm continuation token: continuation-build': {
    'swarm.tokens': withTwin({ nonce: 'x' }),
  },
  'swarm task continuation token ref missing: task-build': {
    'graph.nodes.1.continuationTokenRef': undefined,
  },
  'missing swarm continuation token: continuation-build': { 'swarm.tokens': withoutFirst },
  'swarm continuation token task mismatch: continuation-test': {
    'graph.nodes.1.continuationTokenRef': 'continuation-test',
  },
});

const WIDE_SCOPE = '{"grants":[{"server_id":"*","tool_name":"*","operations":["invoke"]}]}';

refuses('a witness chain', {
  'swarm witness chain id must not be empty': { 'swarm.chains': withTwin({ chainId: '' }) },
  'swarm witness chain edge mismatch: twin': {
    'swarm.chains': withTwin({ chainId: 'twin', childTaskId: 'task-canary' }),
  },
  'swarm witness chain has no hops: witness-build': { 'chain.hops': [] },
  'swarm witness parent scope mismatch: witness-build': { 'hop.parentScopeHash': DIGEST },
  'swarm witness child scope mismatch: witness-build': { 'hop.childScopeHash': DIGEST },
  'swarm multi-hop witness chain feature gate missing: witness-canary': {
    'graph.multiHopWitnessChains': undefined,
  },
  'swarm witness hop is stale: witness-build': { 'hop.expiresAtUnixMs': now },
  'swarm witness hop scope discontinuity: witness-canary': {
    'swarm.chains.3.record.hops.1.parentScopeHash': digestOf(WIDE_SCOPE),
    'swarm.chains.3.record.hops.1.scopeSubsetProof.normalizedParentScope': WIDE_SCOPE,
  },
  'swarm witness hop capability discontinuity: witness-canary': {
    'swarm.chains.3.record.hops.1.parentCapabilityDigest': DIGEST,
  },
  'duplicate swarm delegation witness chain: task-release -> task-build': {
    'swarm.chains': withTwin({ chainId: 'twin' }),
  },
  'missing swarm delegation witness chain: task-build -> task-canary': {
    'graph.edges': (edges) =>
      edge('task-build', 'task-canary')(edge('task-test', 'task-canary')(edges)),
  },
});

describe('what Chio accepts', () => {
  it.each(
    Object.entries({
      'a start equal to now': { 'graph.createdAtUnixMs': now, 'token.issuedAtUnixMs': now },
      'a pool that is exactly spent': { 'pool.totalUnits': 6500n },
      'the largest 64-bit time': { 'graph.expiresAtUnixMs': MAX_U64 },
      'an issuer as bare hex in capitals': {
        'route.issuer': `0x${KEYS.witness.publicKey.toUpperCase()}`,
      },
      'a quorum with a sign and zeros': {
        'join.joinPredicate': 'quorum:+01',
        'join.actualParentReceiptIds': withoutFirst,
        'join.parentTaskReceipts': withoutFirst,
      },
      'no terminal task': { 'terminal.terminalTaskIds': [] },
      'a revoked id that is no task': { 'epoch.revokedTaskIds': ['x', 'x'] },
    }),
  )('verifies %s', async (_, edits) => {
    expect((await verdictFor(edits)).verdict).toBe('verified');
  });

  it('reports a token that follows a join with no witness chain', async () => {
    const hop = (await verdictFor(afterJoin())).report.hopReports[2];

    expect(hop).toMatchObject({ joinReceiptId: 'join-checks', witnessHopCount: 0 });
    expect(Object.keys(hop)).not.toContain('parentTaskId');
    expect(Object.keys(hop)).not.toContain('witnessChainId');
  });
});

describe('the order of refusals', () => {
  it('puts a bad signature before a later artifact’s fault', async () => {
    const edits = { 'route.signature': WRONG_SIGNATURE, 'swarm.routes.1.record.bridgeId': '' };
    expect(await sentenceFor(edits)).toBe('swarm route-plan signature invalid: route-build');
  });

  it('puts an earlier artifact’s fault before a bad signature', async () => {
    const edits = { 'route.taskId': 'x', 'swarm.routes.1.record.signature': WRONG_SIGNATURE };
    expect(await sentenceFor(edits)).toBe('swarm route-plan task is unknown: x');
  });

  it('names the first of several bad signatures, however soon each fails', async () => {
    const edits = {
      'route.signature': WRONG_SIGNATURE,
      'swarm.routes.1.record.signature': 'p256:30',
    };
    expect(await sentenceFor(edits)).toBe('swarm route-plan signature invalid: route-build');
  });

  it('asks for witness keys before it looks at the graph', async () => {
    expect(await sentenceFor({ 'graph.maxFanout': 0 }, { trust: { witnessKeys: [] } })).toBe(
      'trusted swarm witness keys missing: CHIO_SWARM_TRUSTED_WITNESS_KEYS must pin trusted swarm witness keys',
    );
  });

  it.each([
    ['plain', 'wrapped'],
    ['wrapped', 'plain'],
  ])('holds a %s passport’s swarm to the same profile', async (profile, swarmProfile) => {
    expect(await sentenceFor({ swarmProfile }, { profile })).toBe(
      'swarm task graph signature invalid: graph',
    );
  });

  it('says where a fault lies', async () => {
    expect((await verdictFor({ 'graph.maxDepth': 1 })).refusal).toEqual({
      sentence: 'swarm task exceeds max depth: task-canary',
      kind: 'overreach',
      check: 'task-graph',
      artifact: 'task-graph.json',
      field: 'nodes.4.depth',
      task: 'task-canary',
      expected: 'at most 1',
      actual: '2',
    });
  });
});
