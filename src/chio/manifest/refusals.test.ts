import { describe, expect, it } from 'vitest';
import { digestOf, utf8 } from '../crypto/digest.ts';
import { examine } from '../examine.ts';
import { failureCode, matchesCode } from '../failureCodes.ts';
import { mintBundle } from '../mint/index.ts';
import {
  DIGEST,
  forge,
  KEYS,
  NOT_A_POINT,
  NOW,
  rewrite,
  STRANGER,
  TRUST,
  verdictFor,
  WRONG_SIGNATURE,
  withCopy,
  withoutFirst,
} from '../testing/forge.ts';
import { reasonOf } from '../verdict.ts';
import { verifyBundle } from '../verify.ts';

const STORED = 'verifier/report.json';
const DISPLAY = 'ui/proof-room-static/load-report.json';
const SIGNATURE = 'bundle-signature.dsse.json';
const TRUST_ROOTS = 'artifacts/authority/trust-roots.json';
const MUTATION = 'negatives/report-hash-mismatch.json';
const REPORT_CLAIM = 'claim.proof_room.verifier_report_bound';
const PASSPORT_CLAIM = 'claim.transaction.passport_root_verified';
const UNTRUSTED =
  'signer-untrusted: set CHIO_PROOF_ROOM_TRUSTED_BUNDLE_SIGNER_KEYS to include trusted bundle signer keys';

const exportVerdict = (edits, trust = {}) => verdictFor(edits, { exported: true, trust });

/** In `expected`, "…" stands for any text. */
async function expectRefusal(expected: string, edits, trust = {}) {
  const pieces = `proof room bundle: ${expected}`.split('…');
  const pattern = pieces.map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('.+');

  expect(reasonOf(await exportVerdict(edits, trust))).toMatch(new RegExp(`^${pattern}$`));
}

const refuses = (prefix: string, rows) =>
  it.each(rows)(`refuses with "${prefix}%s"`, (sentence, edits) =>
    expectRefusal(prefix + sentence, edits),
  );

const json = (value) => utf8(JSON.stringify(value));

const listing = (path: string, schema: string, bytes) => ({
  unsealed: (files) => files.set(path, bytes),
  'manifest.artifacts': withCopy({ path, schema }),
});

const claiming = (claim_id: string, changes = {}) => ({
  'manifest.claims': withCopy({ claim_id, ...changes }),
  'display.rendered_claims': withCopy({ claim_id }),
});

const mutating = (changes) => ({
  files: rewrite(MUTATION, (text) => JSON.stringify({ ...JSON.parse(text), ...changes })),
});

describe('an export', () => {
  it.each(['plain', 'wrapped'])(
    'verifies in the %s profile, negative cases too',
    async (profile) => {
      const bundle = await mintBundle({ nowMs: NOW, exported: true, profile });
      const { verdict, checks, negativeCases, signers } = await examine(bundle, TRUST);

      expect(verdict).toMatchObject({ verdict: 'verified', profile });
      expect(checks.map(({ outcome }) => outcome)).toEqual(Array(26).fill('no fault found'));
      expect(negativeCases.map(({ outcome }) => outcome)).toEqual(
        Array(12).fill('failed as stated'),
      );
      expect(signers.map(({ role }) => role)).toEqual(['bundle', 'root', 'witness']);
    },
  );

  it('verifies with its passport only under roots/', async () => {
    const files = rewrite('transaction-passport.json', () => null);
    expect((await exportVerdict({ files })).verdict).toBe('verified');
  });

  it('is rejected for a changed byte in the manifest, its signature or any listed file', async () => {
    const files = await forge({}, { exported: true, runtime: true });
    const { artifacts } = JSON.parse(new TextDecoder().decode(files.get('manifest.json')));

    for (const path of ['manifest.json', SIGNATURE, ...artifacts.map((listed) => listed.path)]) {
      const bytes = files.get(path).slice();
      bytes[bytes.length - 20] ^= 1;
      const { verdict } = await verifyBundle(new Map(files).set(path, bytes), TRUST);

      expect(verdict.verdict, path).toBe('rejected');
    }
  });

  it('names the cause when its manifest was saved again', async () => {
    const files = rewrite('manifest.json', (text) => text.replaceAll('\n', '\r\n'));

    expect((await exportVerdict({ files })).refusal).toMatchObject({
      sentence: 'proof room bundle: proof-room.signature.payload-hash-mismatch',
      artifact: 'manifest.json',
      resaved: ['line-ends'],
    });
  });

  it('is rejected when the passport at its top is forged', async () => {
    const files = rewrite('transaction-passport.json', (text) =>
      text.replace('passport-graph', 'x'),
    );

    expect((await exportVerdict({ files })).refusal).toMatchObject({
      sentence: 'transaction passport signature invalid: verification failed',
      check: 'second-run',
    });
  });

  it('lists the checks after a failed one as not run', async () => {
    const files = await forge({ 'manifest.claims': withoutFirst }, { exported: true });
    const { checks } = await verifyBundle(files, TRUST);

    expect(checks.slice(-7).map(({ check, outcome }) => `${check}: ${outcome}`)).toEqual([
      'stored-report: no fault found',
      'manifest-claims: failed',
      'receipt-coverage: not run',
      'negative-cases: not run',
      'listed-files: not run',
      'display-report: not run',
      'second-run: not run',
    ]);
  });
});

describe('the manifest', () => {
  refuses('invalid Proof Room manifest JSON: ', [
    ['expected a value at line 1, column 1', { files: rewrite('manifest.json', () => 'not json') }],
  ]);

  refuses('proof-room.schema-violation: manifest: ', [
    ['schema must be …', { 'manifest.schema': 'other' }],
    ['unknown field extra', { 'manifest.extra': 'x' }],
    ['missing field stage', { 'manifest.stage': undefined }],
    ['bundle_id must not be empty', { 'manifest.bundle_id': '' }],
    ['hash_algorithm must be "sha256"', { 'manifest.hash_algorithm': 'md5' }],
    ['schema_versions must be an object', { 'manifest.schema_versions': [] }],
    ['claims must not be empty', { 'manifest.claims': [] }],
    ['artifacts.0.sha256 must be 64 …', { 'manifest.artifacts.0.sha256': DIGEST.toUpperCase() }],
    [
      'unknown field receipt_coverage.0.artifact_path',
      { 'manifest.receipt_coverage.0.artifact_path': 'a' },
    ],
    ...['../a', '/a', 'a/', 'a//b', 'a b', 'c:a', 'a\\b', 'a%2Fb', '%2e./a'].map((path) => [
      'artifacts.0.path must be a plain path inside the bundle',
      { 'manifest.artifacts.0.path': path },
    ]),
  ]);
});

describe('the manifest’s signature', () => {
  const stranger = { keyid: STRANGER.publicKey, sig: WRONG_SIGNATURE };

  refuses('proof-room.signature.', [
    ['invalid-json: it is empty', { files: rewrite(SIGNATURE, () => '') }],
    ['payload-type-mismatch', { 'signature.payloadType': 'application/json' }],
    ['payload-path-mismatch', { 'signature.payloadRef.path': 'other.json' }],
    ['payload-schema-mismatch', { 'signature.payloadRef.schema': 'other' }],
    ['payload-hash-mismatch', { 'signature.payloadRef.sha256': DIGEST }],
    ['signatures-missing', { 'signature.signatures': [] }],
    [
      'trust-roots-missing',
      { 'manifest.artifacts': (all) => all.filter(({ path }) => path !== TRUST_ROOTS) },
    ],
    ['trust-root-digest-mismatch', { 'trustRoots.roots.0.key_digest': DIGEST }],
    [
      'trust-root-key-invalid: invalid public key: …',
      { 'trustRoots.roots': withCopy({ key_id: NOT_A_POINT, key_digest: digestOf(NOT_A_POINT) }) },
    ],
    ['field-missing', { 'signature.signatures.0.keyid': '' }],
    ['field-missing', { 'signature.signatures.0.sig': '' }],
    ['key-invalid: invalid hex: Odd number of digits', { 'signature.signatures.0.keyid': 'abc' }],
    [UNTRUSTED, { 'signature.signatures': withCopy(stranger) }],
    ['signature-invalid: invalid signature: …', { 'signature.signatures.0.sig': 'ab' }],
    ['verification-failed', { 'signature.signatures.0.sig': WRONG_SIGNATURE }],
    ['verification-failed', { 'signature.signatures': withCopy({ sig: WRONG_SIGNATURE }) }],
  ]);

  refuses('proof-room.', [
    [`artifact.unreadable: ${SIGNATURE}: no such file`, { files: rewrite(SIGNATURE, () => null) }],
    [
      'schema-violation: signature_trust_roots_ref: roots must not be empty',
      { 'trustRoots.roots': [] },
    ],
  ]);

  it('needs a key trusted in that role, and offers the one that signed', async () => {
    const { publicKey } = KEYS.bundle;
    const trust = { bundleKeys: [], rootKeys: [publicKey], witnessKeys: [publicKey] };

    await expectRefusal(`proof-room.signature.${UNTRUSTED}`, {}, trust);
    expect((await exportVerdict({}, trust)).refusal).toMatchObject({
      kind: 'untrusted',
      signer: { role: 'bundle', key: publicKey },
    });
  });

  it('needs a trusted key to be listed in the bundle too', () =>
    expectRefusal(`proof-room.signature.${UNTRUSTED}`, {
      'trustRoots.roots.0.key_id': STRANGER.publicKey,
      'trustRoots.roots.0.key_digest': digestOf(STRANGER.publicKey),
    }));
});

describe('a file that the manifest names', () => {
  refuses('proof-room.', [
    [
      'schema-mismatch: transaction_passport_ref expected chio.transaction-passport.v1',
      { 'manifest.transaction_passport_ref.schema': 'other' },
    ],
    [
      `artifact.hash-mismatch: transaction_passport_ref expected ${DIGEST} got …`,
      { 'manifest.transaction_passport_ref.sha256': DIGEST },
    ],
    [
      `artifact.hash-mismatch: evidence_graph_ref expected ${DIGEST} got …`,
      { 'manifest.evidence_graph_ref.sha256': DIGEST },
    ],
    [
      `report.hash-mismatch: verifier_report_ref expected ${DIGEST} got …`,
      { 'manifest.verifier_report_ref.sha256': DIGEST },
    ],
    [
      `artifact.hash-mismatch: artifact expected ${DIGEST} got …`,
      { 'manifest.artifacts.0.sha256': DIGEST },
    ],
    [
      `artifact.hash-mismatch: ui-report expected ${DIGEST} got …`,
      { 'manifest.artifacts.5.sha256': DIGEST },
    ],
    [
      `artifact.hash-mismatch: proof_room_verifier_report_ref expected ${DIGEST} got …`,
      { 'manifest.proof_room_verifier_report_ref.sha256': DIGEST },
    ],
    ...['a%zz', 'a%ff', 'a%20b', 'a%3Ab', 'a\u0001', 'a%01'].map((path) => [
      `artifact.unsafe-path: ${path}`,
      listing(path, 'x', json({ schema: 'x' })),
    ]),
    ['artifact.unreadable: a: no such file', { 'manifest.artifacts': withCopy({ path: 'a' }) }],
    ['artifact.invalid-json: artifact: it is empty', listing('a', 'x', utf8(''))],
    ['schema-missing: artifact missing schema field', listing('a', 'x', json({}))],
    ['schema-mismatch: artifact expected x got y', listing('a', 'x', json({ schema: 'y' }))],
    ['schema-violation: ui-report: unknown field extra', { 'display.extra': 1 }],
  ]);

  it('is looked up by its undecoded name', async () => {
    const verdict = await exportVerdict(listing('a%41', 'x', json({ schema: 'x' })));
    expect(verdict.verdict).toBe('verified');
  });
});

describe('the manifest’s passport', () => {
  refuses('proof-room.', [
    [
      'passport.invalid: transaction passport expired: …',
      { 'passport.expires_at': '2020-01-01T00:00:00Z' },
    ],
    [
      'source-verifier.failed: transaction passport signature invalid: verification failed',
      { 'passport.signature': WRONG_SIGNATURE },
    ],
    ['verifier-policy.invalid: invalid verifier policy artifact: …', { 'policy.id': '' }],
    ['swarm-invalid: missing swarm artifact role: swarm-task-graph', { listed: withoutFirst }],
    [
      'source-verifier.failed: swarm task is revoked: task-test',
      { 'epoch.revokedTaskIds': ['task-test'] },
    ],
  ]);

  it('finds a listed file at the top before the one under roots/', async () => {
    const files = (all) => all.set('roots/task-graph.json', utf8('not json'));
    expect((await exportVerdict({ files })).verdict).toBe('verified');
  });
});

describe('the stored report', () => {
  it.each([
    { 'stored.passport_id': 'other' },
    { 'stored.verdict': 'failed' },
    { 'stored.accepted': false },
    { 'stored.extra': null },
    { 'stored.transparencyState': undefined },
    { 'stored.family_reports.0.taskCount': 6 },
    { 'stored.verified_claims': (ids) => [...ids, 'claim.runtime.x'] },
    { 'stored.claimResults': withoutFirst },
  ])('must equal a fresh one (%#)', (edits) =>
    expectRefusal(
      'proof-room.report.mismatch: verifier report does not match transaction passport',
      edits,
    ),
  );

  it('may leave out what its claims imply, and list them in any order', async () => {
    const verdict = await exportVerdict({
      'stored.accepted': undefined,
      'stored.state': undefined,
      'stored.claimResults': undefined,
      'stored.checker_provenance': (all) => all.toReversed(),
      'stored.verified_claims': (ids) => ids.toReversed(),
    });
    expect(verdict.verdict).toBe('verified');
  });

  it('must have a verdict', () =>
    expectRefusal('proof-room.report.verdict-missing', {
      stored: ({ schema }) => ({ schema }),
      'manifest.claims': (all) => all.slice(0, 2),
    }));
});

describe('the manifest’s claims', () => {
  const ALLOW = 'artifacts/receipts/allow-receipt.json';
  const VISIBLE = 'claim.proof_room.allow_and_deny_visible';

  refuses('proof-room.', [
    ['claim.unregistered: claim.runtime.x', claiming('claim.runtime.x')],
    [`claim.source-result-mismatch: ${PASSPORT_CLAIM}`, { 'manifest.claims.1.result': 'failed' }],
    [
      'claim.source-result-mismatch: claim.swarm.task_graph_bound',
      { 'manifest.claims.2.result': 'failed' },
    ],
    [`claim.result-unverified: ${REPORT_CLAIM}`, { 'manifest.claims.0.result': 'unsupported' }],
    [
      `claim.required-artifact-missing: ${PASSPORT_CLAIM} -> a`,
      { 'manifest.claims.1.required_artifacts': ['a'] },
    ],
    ['report.claim-source-missing', { 'manifest.claims.0.required_artifacts': [DISPLAY] }],
    ['ui-report.claim-source-missing', { 'manifest.claims.0.required_artifacts': [STORED] }],
    ['first-run.allow-missing', claiming(VISIBLE)],
    [
      'first-run.denial-missing',
      {
        ...listing(ALLOW, 'x', json({ schema: 'x' })),
        ...claiming(VISIBLE, { required_artifacts: [ALLOW] }),
      },
    ],
    [`claim.missing: ${REPORT_CLAIM}`, { 'manifest.claims': withoutFirst }],
  ]);
});

const ALLOWED = 'runtime_terminal_allow';

const covering = (receipt = {}, row = {}) => {
  const fields = {
    schema: 'chio.receipt.v1',
    terminal_status: 'allowed_executed',
    receipt_id: 'r',
    policy_digest: 'p',
    signature: 's',
    kernel_key: 'k',
    ...receipt,
  };
  return {
    ...listing('receipt.json', fields.schema, json(fields)),
    'manifest.receipt_coverage.0': {
      category: ALLOWED,
      status: 'covered',
      artifact_path: 'receipt.json',
      terminal_status: 'allowed_executed',
      ...row,
    },
  };
};

describe('receipt coverage', () => {
  const full = claiming('claim.proof_room.receipt_coverage_matrix_bound');

  refuses('proof-room.receipt-coverage.', [
    [`duplicate: ${ALLOWED}`, { 'manifest.receipt_coverage': withCopy() }],
    [`exclusion-forbidden: ${ALLOWED}`, full],
    [`exclusion-forbidden: ${ALLOWED}`, { 'manifest.fixture_id': 'single-call-authority' }],
    [
      `category-missing: ${ALLOWED}`,
      { ...full, 'manifest.receipt_coverage': (all) => all.slice(2) },
    ],
    [
      `status-mismatch: ${ALLOWED}`,
      covering(
        { terminal_status: 'denied_pre_dispatch' },
        { terminal_status: 'denied_pre_dispatch' },
      ),
    ],
    [`artifact-unregistered: ${ALLOWED} -> a`, covering({}, { artifact_path: 'a' })],
    [`terminal-status-missing: ${ALLOWED}`, covering({ terminal_status: undefined })],
    [`status-mismatch: ${ALLOWED}`, covering({ terminal_status: 'allowed_tool_rejected' })],
    ...['receipt_id', 'policy_digest', 'signature', 'kernel_key'].map((field) => [
      `${field}-missing: ${ALLOWED}`,
      covering({ [field]: '' }),
    ]),
  ]);

  refuses('proof-room.', [
    [
      'schema-mismatch: receipt_coverage expected chio.proof-room.receipt-evidence.v1',
      covering({ schema: 'x' }),
    ],
    [
      'artifact.hash-mismatch: receipt_coverage expected …',
      { ...covering(), files: rewrite('receipt.json', () => '{}') },
    ],
  ]);
});

const withCase = (bundle, code = 'proof-room.negative.swarm-task-is-revoked') => ({
  files: (files) =>
    new Map([...files, ...[...bundle].map(([path, bytes]) => [`n/${path}`, bytes])]),
  'manifest.negative_cases': withCopy({
    id: 'n',
    path: 'n/transaction-passport.json',
    expected_failure_code: code,
    observed_failure_code: code,
  }),
});

const disclosing = {
  listed: withCopy({
    path: 'd',
    role: 'disclosure-capsule',
    schema: 'x',
    bytes: json({ schema: 'x' }),
  }),
};

const valid = await forge();
const revoked = await forge({ 'epoch.revokedTaskIds': ['task-test'] });
const withDisclosure = await forge(disclosing);

describe('a negative case', () => {
  const ID = 'report-hash-mismatch';

  refuses('proof-room.negative-case.', [
    [`duplicate: ${ID}`, { 'manifest.negative_cases': withCopy() }],
    ['invalid-json: it is empty', { files: rewrite(MUTATION, () => '') }],
    ['invalid-json: base_manifest must be …', mutating({ base_manifest: 'other.json' })],
    [
      'invalid-json: the mutation names no member of the manifest',
      mutating({ mutation: { path: ['a'], value: 1 } }),
    ],
    [`descriptor-id-mismatch: ${ID}`, mutating({ id: 'other' })],
    [`descriptor-expected-failure-mismatch: ${ID}`, mutating({ expected_failure_code: 'other' })],
    [`unexpected-success: ${ID}`, mutating({ mutation: { path: ['stage'], value: 'other' } })],
    ['unexpected-success: n', withCase(valid)],
    [
      'failure-mismatch: n expected other got proof-room.source-verifier.failed: swarm task is revoked: task-test',
      withCase(revoked, 'other'),
    ],
    [
      `observed-failure-mismatch: ${ID} expected other got proof-room.report.hash-mismatch: …`,
      { 'manifest.negative_cases.0.observed_failure_code': 'other' },
    ],
  ]);

  refuses('', [
    [
      `proof-room.artifact.unreadable: ${MUTATION}: no such file`,
      { files: rewrite(MUTATION, () => null) },
    ],
    [
      'proof bundle is too large: more than 256 negative cases',
      { 'manifest.negative_cases': ([first]) => Array(257).fill(first) },
    ],
  ]);

  it('passes when it fails as stated', async () => {
    expect((await exportVerdict(withCase(revoked))).verdict).toBe('verified');
  });

  it.each([
    ['a.b: c', 'a.b', true],
    ['x: a.b', 'a.b', true],
    ['xa.b: a.b', 'a.b', true],
    ['xa.b', 'a.b', false],
    ['a.b c', 'a.b', false],
    ['proof-room.passport.invalid: Bad thing!: id', 'proof-room.negative.bad-thing', true],
    ['swarm authority invalid: ?', 'proof-room.negative.unknown', true],
  ])('that fails with %j matches the code %j: %s', (sentence, code, matches) => {
    expect(matchesCode(sentence, code)).toBe(matches);
  });

  it('keeps a sentence that opens with a code as its own code', () => {
    expect(failureCode('proof-room.source-verifier.failed: a.b: c')).toBe('a.b: c');
  });
});

describe('the display report', () => {
  const FIRST = 'display.rendered_claims.0';

  refuses('proof-room.ui-report.', [
    ['bundle-mismatch', { 'display.bundle_id': 'other' }],
    ['fixture-mismatch', { 'display.fixture_id': 'other' }],
    ['verdict-mismatch', { 'display.verdict': 'failed' }],
    [`rendered-claim-duplicate: ${REPORT_CLAIM}`, { 'display.rendered_claims': withCopy() }],
    ['rendered-claim-unbacked: a', { 'display.rendered_claims': withCopy({ claim_id: 'a' }) }],
    [`rendered-claim-source-unbacked: ${REPORT_CLAIM} -> a`, { [`${FIRST}.source`]: 'a' }],
    [`rendered-claim-result-mismatch: ${REPORT_CLAIM}`, { [`${FIRST}.verdict`]: 'failed' }],
    [
      `rendered-claim-source-unbacked: ${PASSPORT_CLAIM} -> ${STORED}`,
      { 'manifest.claims.1.required_artifacts': [DISPLAY] },
    ],
    [`rendered-claim-missing: ${REPORT_CLAIM}`, { 'display.rendered_claims': withoutFirst }],
  ]);

  refuses('proof-room.report.', [
    [
      'hash-mismatch: UI report source ref drifted',
      { 'display.source_verifier_report_ref.sha256': DIGEST },
    ],
  ]);
});

describe('an export that Chio would check further', () => {
  const LOG = 'chio.proof.first-run.command-log.v1';

  it.each([
    [['other-schemas'], listing('log.json', LOG, json({ schema: LOG }))],
    [['receipt-signatures'], covering()],
    [['negative-cases'], mutating({ mutation: { category: ALLOWED } })],
    [['negative-cases'], mutating({ mutation: { path: ['claims', '0'], value: 1 } })],
    [['negative-cases'], withCase(withDisclosure)],
    [['disclosure', 'stored-report'], disclosing],
    [
      ['stored-report'],
      {
        stored: ({ schema, verdict }) => ({ schema, verdict }),
        'manifest.claims': (all) => all.slice(0, 2),
        'display.rendered_claims': (all) => all.slice(0, 2),
      },
    ],
  ])('is incomplete for %j', async (gaps, edits) => {
    expect(await exportVerdict(edits)).toMatchObject({ verdict: 'incomplete', gaps });
  });

  it('is incomplete for its first-run evidence, and says which checks were partial', async () => {
    const receipts = ['allowed_executed', 'denied_pre_dispatch'].map((status) => ({
      schema: 'chio.receipt.v1',
      terminal_status: status,
      receipt_id: 'r',
      policy_digest: 'p',
      signature: 's',
      kernel_key: 'k',
    }));
    const edits = {
      ...claiming('claim.proof_room.authority_evidence_bound'),
      unsealed: (files) => files.set('0', json(receipts[0])).set('1', json(receipts[1])),
      'manifest.artifacts': (all) => [
        ...all,
        ...['0', '1'].map((path) => ({ ...all[0], path, schema: 'chio.receipt.v1' })),
      ],
      'manifest.receipt_coverage': (rows) => [
        ...receipts.map(({ terminal_status }, index) => ({
          category: rows[index].category,
          status: 'covered',
          artifact_path: `${index}`,
          terminal_status,
        })),
        rows[2],
      ],
    };
    const { verdict, checks } = await verifyBundle(await forge(edits, { exported: true }), TRUST);

    expect(verdict.gaps).toEqual(['first-run', 'receipt-signatures']);
    expect(checks.filter(({ outcome }) => outcome === 'partly checked')).toMatchObject([
      { check: 'manifest-roots' },
      { check: 'receipt-coverage' },
    ]);
  });
});
