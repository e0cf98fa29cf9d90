import { describe, expect, it } from 'vitest';
import { utf8 } from '../crypto/digest.ts';
import { DIGEST, rewrite, sentenceFor, verdictFor, withoutFirst } from '../testing/forge.ts';

const PARITY = 'runtime-proof-parity-report';
const INPUT = 'runtime-proof-regeneration-input';

const refuses = (prefix: string, rows) =>
  it.each(rows)(`refuses with "${prefix}%s"`, async (opening, edits) => {
    const sentence = await sentenceFor(edits, { runtime: true });
    expect(sentence?.slice(0, prefix.length + opening.length)).toBe(prefix + opening);
  });

const changing = (role: string, changes) => ({
  listed: (all) => all.map((file) => (file.role === role ? { ...file, ...changes } : file)),
});

const adding = (node) => ({
  listed: (all) => [...all, { path: 'a', role: 'x', schema: 'x', bytes: utf8('{}'), ...node }],
});

const parity = (changes) => ({ 'runtime.parity': (record) => ({ ...record, ...changes }) });

it('verifies runtime parity in a bundle with no manifest', async () => {
  expect((await verdictFor({}, { runtime: true })).verdict).toBe('verified');
});

it('gives the same sentence in an export, behind the export’s prefix', async () => {
  const edits = parity({ accepted: false, failureCode: 'drift' });

  expect(await sentenceFor(edits, { runtime: true, exported: true })).toBe(
    'proof room bundle: proof-room.runtime-parity.failed: drift',
  );
});

it('takes fractions and nulls in a proof package, and steps with no admission digest', async () => {
  const edits = {
    'runtime.proofPackage.rate': 0.1,
    'runtime.proofPackage.none': null,
    'runtime.input.sourceRecords.0.admissionReportSha256': undefined,
    'runtime.regeneration.sourceRecords.0.admissionReportSha256': undefined,
  };
  expect((await verdictFor(edits, { runtime: true })).verdict).toBe('verified');
});

describe('the parity report', () => {
  const mismatch = { field: 'a', staticValueSha256: DIGEST, runtimeValueSha256: DIGEST };

  refuses('proof-room.runtime-parity.', [
    ['multiple-reports', adding({ role: PARITY })],
    ['multiple-reports', adding({ schema: 'chio.runtime.proof-parity-report.v1' })],
    ['schema-unsupported: x', changing(PARITY, { schema: 'x' })],
    [`artifact-missing: ${PARITY}.json`, { files: rewrite(`${PARITY}.json`, () => null) }],
    ['hash-mismatch: expected ', { files: rewrite(`${PARITY}.json`, (text) => `${text} `) }],
    ['invalid-json: unknown field extra', parity({ extra: 1 })],
    ['failed: drift', parity({ accepted: false, failureCode: 'drift' })],
    [
      'package-hash-mismatch: expected ',
      parity({ staticProofPackageSha256: DIGEST, runtimeProofPackageSha256: DIGEST }),
    ],
    [
      'verifier-report-hash-mismatch: expected ',
      parity({ staticVerifierReportSha256: DIGEST, runtimeVerifierReportSha256: DIGEST }),
    ],
  ]);

  refuses('proof-room.runtime-parity.invalid: runtime_proof_parity_', [
    ['invalid_static_package_hash: ', parity({ staticProofPackageSha256: 'a' })],
    ['invalid_runtime_package_hash: ', parity({ runtimeProofPackageSha256: 'a' })],
    ['invalid_static_report_hash: ', parity({ staticVerifierReportSha256: 'a' })],
    ['invalid_runtime_report_hash: ', parity({ runtimeVerifierReportSha256: 'a' })],
    ['unexpected_failure_code: ', parity({ failureCode: 'drift' })],
    ['missing_failure_code: ', parity({ accepted: false })],
    ['missing_compared_fields: ', parity({ comparedFields: [] })],
    ['accepted_with_mismatches: ', parity({ mismatches: [mismatch] })],
    ['accepted_package_hash_drift: ', parity({ staticProofPackageSha256: DIGEST })],
    ['accepted_report_hash_drift: ', parity({ staticVerifierReportSha256: DIGEST })],
  ]);
});

describe('the files behind the parity report', () => {
  const blank = ['regeneration', 'input', 'evidence', 'workflow'].map((name) => [
    `runtime.${name}.runId`,
    ' ',
  ]);

  refuses('proof-room.runtime-regeneration.', [
    ['artifact-missing: runtime-proof-package', changing('runtime-proof-package', { role: 'x' })],
    ['artifact-duplicate: runtime-workflow-receipt', adding({ role: 'runtime-workflow-receipt' })],
    [
      `artifact-duplicate: ${INPUT}`,
      adding({ schema: 'chio.runtime.proof-regeneration-input.v1' }),
    ],
    [`schema-unsupported: ${INPUT}: x`, changing(INPUT, { schema: 'x' })],
    [`artifact-missing: ${INPUT}.json`, { files: rewrite(`${INPUT}.json`, () => null) }],
    [
      `hash-mismatch: ${INPUT}: expected `,
      { files: rewrite(`${INPUT}.json`, (text) => `${text} `) },
    ],
    ...[
      'admissionReportSha256',
      'toolReceiptSha256',
      'bilateralDsseSha256',
      'workflowStepSha256',
    ].map((field) => [
      'source-record-workflow-step-mismatch: step 0',
      { [`runtime.workflow.stepEvidence.0.${field}`]: DIGEST },
    ]),
    [
      'source-record-workflow-step-mismatch: step 0',
      { 'runtime.workflow.stepEvidence.0.stepIndex': 1n },
    ],
  ]);

  refuses('proof-room.runtime-regeneration.invalid: runtime_proof_regeneration_', [
    ['malformed: ', { 'runtime.workflow.accepted': 'yes' }],
    ['malformed: ', { 'runtime.input.sourceRecords': [] }],
    ['run_id_mismatch: ', { 'runtime.evidence.runId': 'other' }],
    ['run_id_mismatch: ', Object.fromEntries(blank)],
    ['evidence_not_accepted: ', { 'runtime.regeneration.accepted': false }],
    ['evidence_not_accepted: ', { 'runtime.workflow.failureCode': 'x' }],
    ['report_hash_mismatch: ', { 'runtime.workflow.proofRegenerationReportSha256': DIGEST }],
    ['report_hash_mismatch: ', { 'runtime.evidence.proofRegenerationReportSha256': DIGEST }],
    ['workflow_hash_mismatch: ', { 'runtime.evidence.workflowRunReportSha256': DIGEST }],
    ['workflow_hash_mismatch: ', { 'runtime.input.workflowRunReportSha256': DIGEST }],
    ['manifest_hash_mismatch: ', { 'runtime.input.evidenceManifestSha256': DIGEST }],
    ['source_record_mismatch: ', { 'runtime.input.sourceRecords.0.toolReceiptSha256': DIGEST }],
    ['package_hash_mismatch: ', { 'runtime.regeneration.proofPackageSha256': DIGEST }],
    ['verifier_hash_mismatch: ', { 'runtime.regeneration.verifierReportSha256': DIGEST }],
    ['workflow_receipt_hash_mismatch: ', { 'runtime.regeneration.workflowReceiptSha256': DIGEST }],
    ['manifest_entry_missing: proof_package', { 'runtime.evidence.entries': withoutFirst }],
    [
      'manifest_artifact_mismatch: verifier_report',
      { 'runtime.evidence.entries.1.sha256': DIGEST },
    ],
    [
      'manifest_artifact_mismatch: runtime_run_report',
      { 'runtime.evidence.entries.4.byteCount': 1n },
    ],
  ]);
});
