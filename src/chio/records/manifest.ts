/** The files that make a bundle an export: its manifest, and what the manifest points at. */

import * as v from 'valibot';
import { isDigest } from '../crypto/digest.ts';
import { isObject } from '../json.ts';
import { type Field, openObject, text } from './fields.ts';

export const EXPORT_SCHEMAS = {
  manifest: 'chio.proof-room.bundle.v1',
  trustRoots: 'chio.proof.first-run.trust-roots.v1',
  storedReport: 'chio.transaction.verifier-report.v1',
  displayReport: 'chio.proof-room.verifier-report.v1',
  mutation: 'chio.proof-room.negative-fixture.v1',
} as const;

export const PAYLOAD_TYPE = 'application/vnd.chio.proof-room.bundle.v1+json';
export const TRUST_ROOTS = 'artifacts/authority/trust-roots.json';

export const RECEIPT_CATEGORIES = [
  'runtime_terminal_allow',
  'runtime_terminal_denial',
  'runtime_terminal_failure',
] as const;

const TERMINAL_STATUSES = [
  'allowed_executed',
  'allowed_tool_rejected',
  'denied_pre_dispatch',
  'denied_guard_request',
  'denied_guard_response',
  'denied_revocation_stale',
  'denied_policy_reload_conflict',
  'denied_missing_execution_lease',
  'denied_sandbox_attestation_mismatch',
  'failed_receipt_log_unavailable',
  'failed_tool_unreachable',
  'failed_timeout_before_tool_entry',
  'failed_timeout_after_tool_entry',
];

const FORBIDDEN_IN_PATH = /[:\\\s]|%2f|%5c/i;
const EMPTY_OR_DOTS = /^(?:\.|%2e){0,2}$/i;

/** A path from the bundle's top that cannot leave it. */
export function isBundlePath(path: string): boolean {
  return !FORBIDDEN_IN_PATH.test(path) && !path.split('/').some((part) => EMPTY_OR_DOTS.test(part));
}

function atLeastOne<Output>(entry: Field<Output>): Field<Output[]> {
  return v.pipe(v.array(entry), v.minLength(1, 'must not be empty'));
}

const filled = v.pipe(text, v.nonEmpty('must not be empty'));
const digest = v.pipe(text, v.check(isDigest, 'must be 64 lowercase hex digits'));
const path = v.pipe(text, v.check(isBundlePath, 'must be a plain path inside the bundle'));
const claimResult = v.picklist(['verified', 'failed', 'unsupported']);

const ref = v.strictObject({ path, sha256: digest, schema: filled });

const artifact = v.strictObject({
  ...ref.entries,
  media_type: filled,
  artifact_class: filled,
  sensitivity_class: filled,
  producer: filled,
  participates_in_primary_verdict: v.boolean(),
  renderer_hint: filled,
});

const claim = v.strictObject({
  claim_id: filled,
  required_artifacts: atLeastOne(path),
  checker: filled,
  result: claimResult,
  proof_level: filled,
  caveat: text,
  source_refs: v.array(path),
});

const category = v.picklist(RECEIPT_CATEGORIES);

const coveredRow = v.strictObject({
  category,
  status: v.literal('covered'),
  artifact_path: filled,
  terminal_status: v.picklist(TERMINAL_STATUSES),
});

const excludedRow = v.strictObject({
  category,
  status: v.literal('excluded'),
  exclusion_reason: filled,
});

const negativeCase = v.strictObject({
  id: filled,
  path,
  expected_failure_code: filled,
  observed_failure_code: filled,
});

const setAside = v.strictObject({ path: filled, reason: filled });

export const manifestShape = v.strictObject({
  schema: v.literal(EXPORT_SCHEMAS.manifest),
  bundle_id: filled,
  fixture_id: filled,
  stage: filled,
  created_at: filled,
  source_commit: filled,
  source_branch: filled,
  source_command: filled,
  chio_version: filled,
  schema_versions: v.pipe(
    v.unknown(),
    v.check(isObject, 'must be an object'),
    v.record(text, text),
  ),
  hash_algorithm: v.literal('sha256'),
  transaction_passport_ref: ref,
  evidence_graph_ref: ref,
  verifier_report_ref: ref,
  proof_room_verifier_report_ref: ref,
  artifacts: atLeastOne(artifact),
  claims: atLeastOne(claim),
  receipt_coverage: atLeastOne(v.variant('status', [coveredRow, excludedRow])),
  negative_cases: v.array(negativeCase),
  advisory_artifacts: v.array(setAside),
  excluded_artifacts: v.array(setAside),
  signature: v.strictObject({ kind: v.literal('detached-dsse'), signature_ref: path }),
});

/** A detached DSSE envelope. Unlike standard DSSE, it writes keys and signatures in hex. */
export const signatureShape = openObject({
  payloadType: text,
  payloadRef: openObject({ path: text, sha256: text, schema: text }),
  signatures: v.array(openObject({ keyid: text, sig: text })),
});

export const trustRootsShape = v.strictObject({
  schema: v.literal(EXPORT_SCHEMAS.trustRoots),
  id: filled,
  trust_domain: filled,
  roots: atLeastOne(v.strictObject({ subject: filled, key_id: digest, key_digest: digest })),
  signature: filled,
});

/** What Chio's own viewer shows. Its sentences call this the UI report. */
export const displayReportShape = v.strictObject({
  schema: v.literal(EXPORT_SCHEMAS.displayReport),
  id: filled,
  issued_at: filled,
  verdict: v.picklist(['verified', 'failed']),
  bundle_id: filled,
  fixture_id: filled,
  source_verifier_report_ref: ref,
  ui_verdict_source: v.literal('verifier_report_ref'),
  rendered_claims: atLeastOne(
    v.strictObject({
      claim_id: filled,
      source: filled,
      verdict: claimResult,
      checker: v.optional(filled),
    }),
  ),
});

/** A negative case that is a change to the manifest. */
export const mutationShape = openObject({
  schema: v.literal(EXPORT_SCHEMAS.mutation),
  id: text,
  expected_failure_code: text,
  base_manifest: v.literal('manifest.json'),
});

export type Manifest = v.InferOutput<typeof manifestShape>;
export type Ref = v.InferOutput<typeof ref>;
export type ManifestClaim = v.InferOutput<typeof claim>;
export type CoveredRow = v.InferOutput<typeof coveredRow>;
export type NegativeCase = v.InferOutput<typeof negativeCase>;
export type DetachedSignature = v.InferOutput<typeof signatureShape>;
export type TrustRoots = v.InferOutput<typeof trustRootsShape>;
export type DisplayReport = v.InferOutput<typeof displayReportShape>;
