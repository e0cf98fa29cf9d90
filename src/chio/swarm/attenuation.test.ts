import { describe, expect, it } from 'vitest';
import { canonicalText } from '../canonical.ts';
import { digestOf, utf8 } from '../crypto/digest.ts';
import { scopeChanges } from '../scopeChanges.ts';
import { DIGEST, STRANGER, sentenceFor, verdictFor, WRONG_SIGNATURE } from '../testing/forge.ts';

const VIOLATION = 'swarm attenuation witness invalid: attenuation violation: ';
const PROOF = 'hop.scopeSubsetProof';

const tool = (terms = {}) => ({ server_id: 's', tool_name: 't', operations: ['invoke'], ...terms });
const tools = (terms = {}) => ({ grants: [tool(terms)] });
const limited = (type: string, value?) => tools({ constraints: [{ type, value }] });
const usd = (units: number) => ({ units, currency: 'USD' });
const resource = (uri_pattern: string, operations = ['read']) => ({
  resource_grants: [{ uri_pattern, operations }],
});
const prompt = (prompt_name: string) => ({ prompt_grants: [{ prompt_name, operations: ['get'] }] });

const delegating = (parent, child, profile = 'plain') => ({
  profile,
  plan: {
    tasks: [
      { name: 'parent', scope: parent },
      { name: 'child', parent: 'parent', scope: child },
    ],
    joins: [],
  },
});

const judge = (parent, child, edits = {}) => sentenceFor(edits, delegating(parent, child));

const budget = (changes = {}) => ({
  threshold: usd(100),
  approval_budget_id: 'budget',
  approval_budget_epoch: 1,
  ...changes,
});
const cumulative = (changes = {}) => limited('require_cumulative_approval_above', budget(changes));

describe('a child scope', () => {
  it.each([
    ['is equal', tools(), tools()],
    ['is empty', tools(), {}],
    ['names a tool under a wildcard', tools({ server_id: '*', tool_name: '*' }), tools()],
    ['makes fewer calls', tools({ max_invocations: 2 }), tools({ max_invocations: 1 })],
    ['costs less', tools({ max_total_cost: usd(2) }), tools({ max_total_cost: usd(1) })],
    ['adds a constraint', tools(), limited('max_length', 5)],
    ['keeps a constraint', limited('custom', ['a', 'b']), limited('custom', ['a', 'b'])],
    ['keeps a bare constraint', ...Array(2).fill(limited('governed_intent_required'))],
    ['lowers a cumulative threshold', cumulative(), cumulative({ threshold: usd(50) })],
    ['reads under a prefix', resource('repo://a/*'), resource('repo://a/b')],
    ['gets a prompt under a prefix', prompt('review-*'), prompt('review-code')],
    ['has unknown fields', tools(), { ...tools({ note: 1 }), version: 2 }],
  ])('passes when it %s', async (_, parent, child) => {
    expect(await judge(parent, child)).toBeNull();
  });

  it.each([
    ['names another tool', tools(), tools({ tool_name: 'u' })],
    ['relies on a prefix of a tool', tools({ tool_name: 't*' }), tools({ tool_name: 'tx' })],
    ['adds an operation', tools(), tools({ operations: ['invoke', 'delegate'] })],
    ['drops the call limit', tools({ max_invocations: 2 }), tools()],
    ['raises the call limit', tools({ max_invocations: 2 }), tools({ max_invocations: 3 })],
    ['raises a cost', ...[1, 2].map((units) => tools({ max_cost_per_invocation: usd(units) }))],
    [
      'changes currency',
      tools({ max_total_cost: usd(2) }),
      tools({ max_total_cost: { units: 1, currency: 'EUR' } }),
    ],
    ['drops proof of possession', tools({ dpop_required: true }), tools()],
    ['only tightens a constraint', limited('max_length', 10), limited('max_length', 5)],
    [
      'reorders a list',
      limited('table_allowlist', ['a', 'b']),
      limited('table_allowlist', ['b', 'a']),
    ],
    ['invents a cumulative budget', tools(), cumulative()],
    ['raises a cumulative threshold', cumulative(), cumulative({ threshold: usd(101) })],
    ['changes a budget’s epoch', cumulative(), cumulative({ approval_budget_epoch: 2 })],
    [
      'needs two parent grants for one of its own',
      { grants: [tool(), tool({ operations: ['read'] })] },
      tools({ operations: ['invoke', 'read'] }),
    ],
    ['reads outside a prefix', resource('repo://a/*'), resource('repo://b')],
    ['subscribes where it may read', resource('a'), resource('a', ['subscribe'])],
    ['gets another prompt', prompt('a'), prompt('ab')],
  ])('is refused when it %s', async (_, parent, child) => {
    expect(await judge(parent, child)).toBe(
      `${VIOLATION}child scope is not a subset of parent scope`,
    );
  });

  it.each([
    ['parent', limited('unheard_of', 1), {}],
    ['parent', [], {}],
    ['child', tools(), limited('custom', ['a', 'b', 'c'])],
    ['child', tools(), limited('governed_intent_required', true)],
    ['child', tools(), tools({ operations: ['destroy'] })],
  ])('is refused when the %s does not parse', async (side, parent, child) => {
    expect(await judge(parent, child)).toContain(
      `${VIOLATION}attenuation witness ${side} scope is invalid: `,
    );
  });

  it.each([
    ['parent_scope_hash mismatch', { [`${PROOF}.normalizedParentScope`]: '{}' }],
    ['child_scope_hash mismatch', { [`${PROOF}.normalizedChildScope`]: '{}' }],
    [
      'carries a non-subset relation',
      {
        [`${PROOF}.subsetRelations`]: [
          { grantKind: 'tool', childIndex: 0, parentIndex: 0, subset: false },
        ],
      },
    ],
  ])('says "%s"', async (tail, edits) => {
    expect(await sentenceFor(edits)).toBe(`${VIOLATION}attenuation witness ${tail}`);
  });
});

describe('cumulative approval markers', () => {
  const marker = (changes = {}) => ({
    approval_budget_id: 'budget',
    approval_budget_epoch: 1,
    currency: 'USD',
    root_binding_digest: DIGEST,
    ...changes,
  });
  const carrying = (bindings) => ({ [`${PROOF}.cumulativeApproval`]: { bindings } });

  async function bound(bodyChanges = {}, changes = {}) {
    const body = {
      schema: 'chio.cumulative-approval-root.v1',
      signer_key_epoch: 1,
      root_capability_id: 'capability',
      root_capability_hash: DIGEST,
      root_issuer: STRANGER.publicKey,
      root_subject: STRANGER.publicKey,
      root_scope_hash: DIGEST,
      root_grant_hash: DIGEST,
      root_expires_at: 1,
      ...budget(),
      ...bodyChanges,
    };
    const message = `chio.cumulative-approval-root.v1\0${canonicalText(body, 'plain')}`;
    const binding = { body, signature: await STRANGER.sign(utf8(message)) };
    const digest = digestOf(
      `chio.cumulative-approval-root-binding-digest.v1\0${canonicalText(binding, 'plain')}`,
    );

    const scope = cumulative({ cumulative_approval_root_binding: { ...binding, ...changes } });
    return { scope, edits: carrying([marker({ root_binding_digest: digest })]) };
  }

  it.each([
    ['delegation marker must contain 1 to 64 bindings', []],
    ['delegation marker must contain 1 to 64 bindings', Array(65).fill(marker())],
    ['budget id must contain 1 to 128 bytes', [marker({ approval_budget_id: 'é'.repeat(65) })]],
    ['threshold currency must be an uppercase ISO 4217 code', [marker({ currency: 'usd' })]],
    ['root binding digest must be lowercase SHA-256 hex', [marker({ root_binding_digest: 'x' })]],
    ['delegation bindings must be sorted and unique', [marker(), marker()]],
  ])('says "%s"', async (tail, markers) => {
    expect(await sentenceFor(carrying(markers))).toBe(`${VIOLATION}cumulative approval ${tail}`);
  });

  it('verifies a signed binding, with its default algorithm spelt out or not', async () => {
    for (const { scope, edits } of [await bound(), await bound({}, { algorithm: 'ed25519' })]) {
      expect(await judge(scope, scope, edits)).toBeNull();
    }
  });

  it('refuses a marker that is left out, or that no binding calls for', async () => {
    const { scope, edits } = await bound();
    const sentence = `${VIOLATION}attenuation witness changed or omitted cumulative approval markers`;

    expect(await judge(scope, scope)).toBe(sentence);
    expect(await judge(scope, {}, edits)).toBe(sentence);
  });

  it.each([
    [`${VIOLATION}unsupported cumulative approval root schema v2`, { schema: 'v2' }, {}],
    [
      `${VIOLATION}cumulative approval root signature algorithm does not match its envelope`,
      {},
      { algorithm: 'p256' },
    ],
    [
      'swarm attenuation witness invalid: signature verification failed',
      {},
      { signature: WRONG_SIGNATURE },
    ],
    [
      `${VIOLATION}cumulative approval threshold currency must be an uppercase ISO 4217 code`,
      { threshold: { units: 1, currency: 'usd' }, approval_budget_id: '' },
      {},
    ],
  ])('says of a binding "%s"', async (sentence, body, changes) => {
    const { scope, edits } = await bound(body, changes);
    expect(await judge(scope, scope, edits)).toBe(sentence);
  });

  it('leaves a binding in a wrapped bundle unjudged, and says so', async () => {
    const { scope, edits } = await bound();

    expect(await verdictFor(edits, delegating(scope, scope, 'wrapped'))).toMatchObject({
      verdict: 'incomplete',
      gaps: ['cumulative-binding'],
    });
  });
});

it('tells what a hop kept, narrowed, dropped, widened and added', () => {
  const named = (tool_name: string, max_invocations?: number) =>
    tool({ tool_name, max_invocations });
  const parent = { grants: [named('a', 3), named('b', 3), named('c', 3), named('d')] };
  const child = { grants: [named('a', 3), named('b', 1), named('c', 4), named('e')] };
  const changes = scopeChanges(JSON.stringify(parent), JSON.stringify(child));

  expect(changes.map((row) => [(row.child ?? row.parent).name, row.change])).toEqual([
    ['s / a', 'same'],
    ['s / b', 'narrowed'],
    ['s / c', 'widened'],
    ['s / e', 'added'],
    ['s / d', 'dropped'],
  ]);
  expect(changes[1].child.terms).toEqual(['invoke: 1 call']);
});
