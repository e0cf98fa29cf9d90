import { describe, expect, it } from 'vitest';
import { digestOf, utf8 } from '../crypto/digest.ts';
import { explain } from '../explain.ts';
import {
  DIGEST,
  forge,
  KEYS,
  NOT_A_POINT,
  rewrite,
  STRANGER,
  sentenceFor,
  verdictFor,
  WRONG_SIGNATURE,
  withCopy,
  withoutFirst,
} from '../testing/forge.ts';

const G = 'invalid evidence graph artifact: ';
const P = 'invalid verifier policy artifact: ';
const F = (field: string) => `invalid transaction passport field ${field}: `;
const EMPTY = ' must not be empty: ';
const OTHER = 'cd'.repeat(32);

const original = await forge();
const digestAt = (path: string) => digestOf(original.get(path));

/** A sentence that ends in … is exact only up to there. */
function refuses(title: string, cases: Record<string, object>) {
  describe(title, () => {
    it.each(Object.entries(cases))('says "%s"', async (expected, edits) => {
      const sentence = await sentenceFor(edits);
      const cut = expected.endsWith('…') ? `${sentence?.slice(0, expected.length - 1)}…` : sentence;

      expect(cut).toBe(expected);
    });
  });
}

const node = (changes = {}) => ({
  'evidence.nodes': withCopy({ id: DIGEST, sha256: DIGEST, path: 'x', role: 'note', ...changes }),
});

const nodeOf = (role: string, changes) => ({
  'evidence.edges': [],
  'evidence.nodes': (nodes) =>
    nodes.map((entry) => (entry.role === role ? { ...entry, ...changes } : entry)),
});

const requiring = (claim_id: string) => ({
  'policy.required_claims': (claims) => [...claims, claim_id],
  'claimSet.claims': withCopy({ claim_id }),
});

refuses('the passport', {
  'proof bundle has no transaction passport: …': {
    files: rewrite('transaction-passport.json', () => null),
  },
  'transaction-passport.json is malformed: unknown field extra': { 'passport.extra': 1 },
  'unsupported transaction passport schema: v2': { 'passport.schema': 'v2' },
  [`${F('id')}passport.id${EMPTY}`]: { 'passport.id': '' },
  [`${F('issued_at')}passport.issued_at${EMPTY}`]: { 'passport.issued_at': '' },
  'invalid transaction passport timestamp not_before: 2026-02-30T00:00:00Z: …': {
    'passport.not_before': '2026-02-30T00:00:00Z',
  },
  'invalid transaction passport timestamp expires_at: 2030-01-01: …': {
    'passport.expires_at': '2030-01-01',
  },
  'transaction passport validity window invalid: expires_at must be after not_before': {
    'passport.not_before': '2026-01-01T01:00:00+01:00',
    'passport.expires_at': '2026-01-01T00:00:00Z',
  },
  'transaction passport not yet valid: not_before 2027-01-15T08:00:01.000000001+00:00, now …': {
    'passport.not_before': '2027-01-15T08:00:01.000000001Z',
  },
  'transaction passport expired: expires_at 2027-01-15T08:00:01+00:00, now …': {
    'passport.expires_at': '2027-01-15t09:00:01.000+01:00',
  },
  'transaction passport expired: expires_at 2026-06-10T00:00:00.120+00:00, now …': {
    'passport.expires_at': '2026-06-10T00:00:00.12Z',
  },
  [`${F('issuer')}passport.issuer${EMPTY}`]: { 'passport.issuer': '' },
  [`${F('signature')}passport.signature${EMPTY}`]: { 'passport.signature': '' },
  [`${F('signature')}…`]: { 'passport.signature': 'xyz' },
  'invalid evidence graph digest: x': { 'passport.evidence_graph_sha256': 'x' },
  'invalid claim set digest: x': { 'passport.claim_set_sha256': 'x' },
  'invalid verifier policy digest: x': { 'passport.verifier_policy_sha256': 'x' },
  'unsafe evidence graph path: a/../b': { 'passport.evidence_graph_path': 'a/../b' },
  'unsafe claim set path: C:x': { 'passport.claim_set_path': 'C:x' },
  'unsafe verifier policy path: ./': { 'passport.verifier_policy_path': './' },
  'transaction passport signature invalid: issuer is not self-certifying': {
    'passport.issuer': `0x${KEYS.root.publicKey}`,
  },
  'transaction passport signature invalid: issuer public key invalid: invalid public key: …': {
    'passport.issuer': NOT_A_POINT,
  },
  'transaction passport signer is not trusted': { 'passport.issuer': KEYS.witness.did },
  'transaction passport signature invalid: verification failed': {
    'passport.signature': WRONG_SIGNATURE,
  },
});

refuses('the files that a passport names', {
  'proof artifact member path a b is not portable': { 'passport.evidence_graph_path': 'a b' },
  'proof artifact member path ./a is unsafe': { 'passport.verifier_policy_path': './a' },
  'proof artifact not found: evidence-graph.json': {
    files: rewrite('evidence-graph.json', () => null),
  },
  'evidence-graph.json is malformed: missing field nodes.0.path': {
    'evidence.nodes.0.path': undefined,
  },
  'proof artifact member path é is not portable': node({ path: 'é' }),
  'proof artifact member path a/ is unsafe': node({ path: 'a/' }),
  [`evidence graph digest mismatch: expected ${DIGEST}, got ${digestAt('evidence-graph.json')}`]: {
    'passport.evidence_graph_sha256': DIGEST,
  },
  [`verifier policy digest mismatch: expected ${DIGEST}, got ${digestAt('verifier-policy.json')}`]:
    { 'passport.verifier_policy_sha256': DIGEST },
  'proof artifact not found: claim-set.json': { files: rewrite('claim-set.json', () => null) },
  'claim-set.json is malformed: it is empty': { files: rewrite('claim-set.json', () => '') },
  'claim set missing claims array': { 'claimSet.claims': 'none' },
  'claim set claim_id must be a string': { 'claimSet.claims.0.claim_id': 1 },
  'claim set status must be a string': { 'claimSet.claims.0.status': true },
});

const POLICY_LISTS = [
  'required_claims',
  'omitted_claims',
  'unsupported_claims',
  'trusted_market_authority_keys',
  'accepted_passport_issuers',
  'required_evidence_roles',
  'accepted_transparency_states',
  'required_commerce_states',
];

refuses('the policy', {
  [`${P}missing field omitted_claims`]: { 'policy.omitted_claims': undefined },
  'unsupported verifier policy schema: v2': { 'policy.schema': 'v2' },
  [`${P}verifier policy id${EMPTY}`]: { 'policy.id': '' },
  [`${P}verifier policy issued_at${EMPTY}`]: { 'policy.issued_at': '' },
  ...Object.fromEntries(
    POLICY_LISTS.flatMap((field) => [
      [`${P}${field}${EMPTY}`, { [`policy.${field}`]: [''] }],
      [`${P}duplicate verifier policy value in ${field}: x`, { [`policy.${field}`]: ['x', 'x'] }],
    ]),
  ),
  [`${P}max reputation import weight must not exceed 100`]: {
    'policy.max_reputation_import_weight': 101,
  },
  [`${P}unsupported verifier policy value in accepted_transparency_states: x`]: {
    'policy.accepted_transparency_states': ['x'],
  },
  [`${P}unsupported verifier policy value in required_commerce_states: x`]: {
    'policy.required_commerce_states': ['x'],
  },
  'unsupported required proof claim: claim.swarmy.x': requiring('claim.swarmy.x'),
});

refuses('the evidence graph', {
  ...Object.fromEntries(
    [
      ['schema', 'schema'],
      ['id', 'id'],
      ['issued_at', 'issued_at'],
      ['nodes.0.id', 'node id'],
      ['nodes.0.sha256', 'node digest'],
      ['edges.0.from', 'edge source'],
      ['edges.0.to', 'edge target'],
    ].flatMap(([path, label]) => [
      [`${G}evidence graph ${label} missing`, { [`evidence.${path}`]: 1 }],
      [`${G}evidence graph ${label}${EMPTY}`, { [`evidence.${path}`]: '' }],
    ]),
  ),
  'unsupported evidence graph schema: v2': { 'evidence.schema': 'v2' },
  [`${G}evidence graph must contain at least one node`]: { 'evidence.nodes': [] },
  [`${G}invalid evidence graph node digest: x`]: node({ sha256: 'x' }),
  [`${G}evidence graph node id digest mismatch: expected ${DIGEST}, got x`]: node({ id: 'x' }),
  [`${G}evidence graph edges missing`]: { 'evidence.edges': undefined },
  [`${G}advisory evidence cannot satisfy authority edge`]: {
    'evidence.edges.0.predicate': 'authorizes',
    'evidence.edges.0.evidence_class': 'advisory-observation',
  },
  [`${G}duplicate evidence graph node id: ${digestAt('task-graph.json')}`]: {
    'evidence.nodes': withCopy(),
  },
  [`${G}unknown evidence graph edge source: x`]: { 'evidence.edges.0.from': 'x' },
  [`${G}unknown evidence graph edge target: x`]: { 'evidence.edges.0.to': 'x' },
  [`${G}cyclic evidence graph: ${DIGEST}`]: {
    ...node(),
    'evidence.edges': [{ from: DIGEST, to: DIGEST }],
  },
  [`${G}the role of x must be a string`]: node({ role: 1 }),
  [`${G}the schema of x must be a string`]: node({ schema: 1 }),
});

refuses('an advisory node', {
  [`${G}advisory evidence cannot satisfy authority edge`]: {
    ...node({ role: 'advisory-observation' }),
    'evidence.edges': withCopy({ to: DIGEST, predicate: 'settles' }),
  },
});

refuses('the swarm’s files', {
  'missing swarm artifact role: swarm-task-graph': { 'evidence.nodes': withoutFirst },
  'multiple swarm artifact roles: swarm-budget-pool': node({ role: 'swarm-budget-pool' }),
  'missing swarm artifact schema for task-graph.json': { 'evidence.nodes.0.schema': undefined },
  'unsupported swarm artifact schema for task-graph.json: v2': { 'evidence.nodes.0.schema': 'v2' },
  'proof artifact not found: route-test.json': { files: rewrite('route-test.json', () => null) },
  [`swarm artifact digest mismatch for route-test.json: expected ${digestAt('route-test.json')}, got ${digestOf('{}')}`]:
    { files: rewrite('route-test.json', () => '{}') },
  'route-build.json is malformed: unknown field constructor': { 'route.constructor': 'x' },
  'continuation-build.json is malformed: mode must be …': { 'token.mode': 'twice' },
  'task-graph.json is malformed: maxDepth must be a whole number from 0 to 4294967295, …': {
    'graph.maxDepth': 2 ** 32,
  },
  'budget-pool.json is malformed: totalUnits must be a whole number …': { 'pool.totalUnits': '1' },
});

const omission = (changes = {}) => ({
  claim_id: 'c',
  status: 'omitted_not_applicable',
  reason: 'none',
  ...changes,
});

const omitting = (...omissions) => ({
  'policy.omitted_claims': ['c'],
  'passport.omission_policy': omissions,
});

const O = F('omission_policy');

refuses('claims and omissions', {
  'required swarm claim not verified: claim.swarm.x': requiring('claim.swarm.x'),
  [`${O}omission policy claim id${EMPTY}`]: omitting(omission({ claim_id: '' })),
  [`${O}omission policy reason${EMPTY}`]: omitting(omission({ reason: '' })),
  [`${O}unsupported omission policy status: x`]: omitting(omission({ status: 'x' })),
  [`${O}duplicate omission policy claim: c`]: omitting(omission(), omission()),
  [`${O}omission policy claim is not declared omitted: d`]: omitting(omission({ claim_id: 'd' })),
  [`${O}passport omission policy missing claim: c`]: { 'policy.omitted_claims': ['c'] },
  [`${P}passport issuer not accepted by verifier policy`]: {
    'policy.accepted_passport_issuers': [STRANGER.did],
  },
  [`${P}missing verifier policy required evidence role: x`]: {
    'policy.required_evidence_roles': ['claim-set', 'x'],
  },
  [`${P}transparency state not accepted by verifier policy: not_present`]: {
    'policy.accepted_transparency_states': ['trust_anchored'],
  },
  [`${P}transparency state not accepted by verifier policy: transparency_preview`]: {
    ...node({ schema: 'a.transparency.b' }),
    'policy.accepted_transparency_states': ['not_present'],
  },
  ...Object.fromEntries(
    ['claim-set', 'verifier-policy'].flatMap((role) => [
      [`${G}minimal governed action evidence missing: ${role}`, nodeOf(role, { role: 'x' })],
      [`${G}duplicate evidence graph node role: ${role}`, node({ role })],
      [`${G}${role} evidence graph path mismatch`, nodeOf(role, { path: `x${role}.json` })],
      [`${G}${role} evidence graph digest mismatch`, nodeOf(role, { id: OTHER, sha256: OTHER })],
    ]),
  ),
  [`${G}the schema of x must be a string`]: node({ schema: undefined }),
  'required proof claim not verified: claim.market.x': requiring('claim.market.x'),
  'required proof claim not verified: claim.transaction.x': requiring('claim.transaction.x'),
});

const FIRST_CLAIM = 'claim.swarm.task_graph_bound';

refuses('the claim set', {
  'missing evidence graph artifact: x/claim-set.json': nodeOf('claim-set', {
    path: 'x/claim-set.json',
  }),
  [`evidence graph artifact digest mismatch for claim-set.json: expected ${digestAt('claim-set.json')}, got ${digestOf('{"claims":[]}')}`]:
    { files: rewrite('claim-set.json', () => '{"claims":[]}') },
  [`${G}invalid claim set: …`]: { 'claimSet.extra': 1 },
  [`${G}unsupported claim set schema`]: { 'claimSet.schema': 'v2' },
  [`${G}claim set id${EMPTY}`]: { 'claimSet.id': '' },
  [`${G}claim set issued_at${EMPTY}`]: { 'claimSet.issued_at': '' },
  [`${G}claim set must contain at least one claim`]: { 'claimSet.claims': [] },
  [`${G}claim id${EMPTY}`]: { 'claimSet.claims.0.claim_id': '' },
  [`${G}claim verifier module${EMPTY}`]: { 'claimSet.claims.0.verifier_module': '' },
  [`${G}required evidence${EMPTY}`]: { 'claimSet.claims.0.required_evidence': [''] },
  [`${G}duplicate claim set required evidence: x`]: {
    'claimSet.claims.0.required_evidence': ['x', 'x'],
  },
  [`${G}evidence ref${EMPTY}`]: { 'claimSet.claims.0.evidence_refs': [''] },
  [`${G}duplicate claim set evidence ref: x`]: { 'claimSet.claims.0.evidence_refs': ['x', 'x'] },
  [`${G}duplicate claim set claim: ${FIRST_CLAIM}`]: { 'claimSet.claims': withCopy() },
  [`${G}failed claim set entry missing failure reason`]: { 'claimSet.claims.0.status': 'failed' },
  [`${G}unsupported claim set status: x`]: { 'claimSet.claims.0.status': 'x' },
  [`${G}claim set missing required claim: ${FIRST_CLAIM}`]: { 'claimSet.claims': withoutFirst },
  [`${G}claim set missing required claim: claim.commerce.payment_lifecycle_bound`]: {
    'policy.required_commerce_states': ['refunded'],
  },
  [`${G}claim set required claim was not verified: ${FIRST_CLAIM}`]: {
    'claimSet.claims.0.status': 'omitted',
  },
});

it('trusts no passport while there is no root key', async () => {
  expect(await sentenceFor({}, { trust: { rootKeys: [] } })).toBe(
    'trusted transaction root keys missing',
  );
});

/** Changes a listed file's text before it is digested, leaving its signature as it was. */
const respelt = (path: string, change) => ({
  listed: (files) =>
    files.map((file) =>
      file.path === path
        ? { ...file, bytes: utf8(change(new TextDecoder().decode(file.bytes))) }
        : file,
    ),
});

const underRoots = (files, stays = () => false) =>
  new Map([...files].map(([path, bytes]) => [stays(path) ? path : `roots/${path}`, bytes]));

describe('what the envelope accepts', () => {
  it.each(
    Object.entries({
      'a declared omission': omitting(omission()),
      'an accepted issuer without its prefix': {
        'policy.accepted_passport_issuers': [KEYS.root.publicKey],
      },
      'a transaction claim that the envelope proves': requiring(
        'claim.transaction.policy_digest_bound',
      ),
      'a listed file of another role that is absent': node(),
      'an empty timestamp': { 'passport.not_before': '' },
      'a passport under roots/': { files: underRoots },
      'null for an absent field': respelt('continuation-build.json', (text) =>
        text.replace('{', '{"joinReceiptId":null,'),
      ),
      'a default spelt out': respelt('witness-build.json', (text) =>
        text.replace('"normalizedChild', '"subsetRelations":[],"normalizedChild'),
      ),
      'an artifact laid out and escaped differently': respelt('route-build.json', (text) =>
        JSON.stringify(JSON.parse(text), null, 3).replace('accepted', '\\u0061ccepted'),
      ),
    }),
  )('verifies %s', async (_, edits) => {
    expect((await verdictFor(edits)).verdict).toBe('verified');
  });

  it('refuses null where a field has a default', async () => {
    const edits = respelt('task-graph.json', (text) => text.replace(': true', ': null'));
    expect(await sentenceFor(edits)).toContain('multiHopWitnessChains must be boolean');
  });
});

describe('a bundle that Chio would check further', () => {
  it.each([
    ['foreign-claims', requiring('claim.runtime.x')],
    ['foreign-claims', { 'claimSet.claims': withCopy({ claim_id: 'claim.finding.x' }) }],
    ['disclosure', node({ role: 'disclosure-capsule' })],
  ])('is incomplete for its %s, with the swarm report', async (gap, edits) => {
    expect(await verdictFor(edits)).toMatchObject({
      verdict: 'incomplete',
      gaps: [gap],
      report: { taskCount: 5 },
    });
  });

  it('has no report when its policy asks nothing of the swarm', async () => {
    expect(await verdictFor({ 'policy.required_claims': [], 'graph.maxFanout': 0 })).toMatchObject({
      verdict: 'incomplete',
      gaps: ['no-swarm-claims'],
      report: null,
    });
  });

  it('is still rejected when a check here fails', async () => {
    expect(
      (await verdictFor({ ...requiring('claim.runtime.x'), 'graph.maxDepth': 1 })).verdict,
    ).toBe('rejected');
  });
});

describe('a file that was saved again', () => {
  const pretty = (text: string, indent: number) =>
    `${JSON.stringify(JSON.parse(text), null, indent)}\n`;

  const refusalAfter = async (change) => {
    const edits = {
      ...respelt('route-test.json', (text) => pretty(text, 2)),
      files: rewrite('route-test.json', change),
    };
    return (await verdictFor(edits)).refusal;
  };

  it.each([
    [['line-ends'], (text) => text.replaceAll('\n', '\r\n')],
    [['byte-order-mark'], (text) => `\ufeff${text}`],
    [['byte-order-mark', 'line-ends'], (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    [['final-newline'], (text) => text.trimEnd()],
    [['indentation'], (text) => pretty(text, 4)],
  ])('stays refused, and the cause is given as %j', async (resaved, change) => {
    const refusal = await refusalAfter(change);

    expect(refusal).toMatchObject({ kind: 'altered', artifact: 'route-test.json', resaved });
    expect(explain(refusal).meaning).toContain('route-test.json was saved again');
  });

  it('is not said to be saved again when a value changed as well', async () => {
    const refusal = await refusalAfter((text) =>
      text.replaceAll('\n', '\r\n').replace('mcp', 'a2a'),
    );
    expect(refusal.resaved).toBeUndefined();
  });
});
