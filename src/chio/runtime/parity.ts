/** Runtime parity: a runtime rebuilt the proof package and got the same one. Digests only. */

import type { Profile } from '../canonical.ts';
import { isDigest } from '../crypto/digest.ts';
import type { Envelope } from '../envelope/evidence.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { readRecord } from '../records/fields.ts';
import { type ParityReport, parityShape, RUNTIME_KINDS } from '../records/runtime.ts';
import { Refused } from '../refusal.ts';
import { fileOfNode, nodesOf } from './nodes.ts';
import { checkRegeneration } from './regeneration.ts';

type At = Inspection<ParityReport>;

const PARITY = 'proof-room.runtime-parity.';
const INVALID = `${PARITY}invalid: runtime_proof_parity_`;

const DIGEST_FIELDS = [
  ['staticProofPackageSha256', 'static_package'],
  ['runtimeProofPackageSha256', 'runtime_package'],
  ['staticVerifierReportSha256', 'static_report'],
  ['runtimeVerifierReportSha256', 'runtime_report'],
] as const;

export function hasParityReport(envelope: Envelope): boolean {
  return nodesOf(envelope, RUNTIME_KINDS.parity).length > 0;
}

export function checkParity(envelope: Envelope, profile: Profile): ParityReport {
  const parity = readParityReport(envelope);

  digestsAreWellFormed(parity);
  failureCodeFitsOutcome(parity);
  fieldsWereCompared(parity);
  isAccepted(parity);
  nothingDiffers(parity);

  const { proofPackage, verifierReport } = checkRegeneration(envelope, profile);
  statesDigest(parity, 'runtimeProofPackageSha256', proofPackage, 'package');
  statesDigest(parity, 'runtimeVerifierReportSha256', verifierReport, 'verifier-report');

  return parity.record;
}

function readParityReport(envelope: Envelope): At {
  const detail = { artifact: envelope.evidence.path, field: 'nodes' };

  const [node, another] = nodesOf(envelope, RUNTIME_KINDS.parity);
  if (!node || another) throw new Refused('inconsistent', `${PARITY}multiple-reports`, detail);
  if (node.schema !== RUNTIME_KINDS.parity.schemaId) {
    throw new Refused('malformed', `${PARITY}schema-unsupported: ${node.schema}`, detail);
  }

  const { path, bytes } = fileOfNode(envelope, node, {
    missing: `${PARITY}artifact-missing`,
    mismatch: `${PARITY}hash-mismatch`,
  });
  const source = { prefix: `${PARITY}invalid-json: `, artifact: path };
  return inspect({ path, record: readRecord(parityShape, bytes, source) });
}

function digestsAreWellFormed(parity: At): void {
  for (const [field, name] of DIGEST_FIELDS) {
    if (isDigest(parity.record[field])) continue;
    throw parity.refusal('malformed', field, `${INVALID}invalid_${name}_hash: it is not a digest`);
  }
}

function failureCodeFitsOutcome(parity: At): void {
  const { accepted, failureCode } = parity.record;
  if (accepted === (failureCode === undefined)) return;

  const fault = accepted
    ? 'unexpected_failure_code: an accepted report has a failure code'
    : 'missing_failure_code: a failed report has no failure code';
  throw parity.refusal('inconsistent', 'failureCode', INVALID + fault);
}

function fieldsWereCompared(parity: At): void {
  if (parity.record.comparedFields.length > 0) return;

  const sentence = `${INVALID}missing_compared_fields: nothing was compared`;
  throw parity.refusal('missing', 'comparedFields', sentence);
}

function isAccepted(parity: At): void {
  const { accepted, failureCode } = parity.record;
  if (!accepted)
    throw parity.refusal('inconsistent', 'accepted', `${PARITY}failed: ${failureCode}`);
}

function nothingDiffers(parity: At): void {
  const { mismatches, staticProofPackageSha256, staticVerifierReportSha256 } = parity.record;

  if (mismatches.length > 0) {
    const sentence = `${INVALID}accepted_with_mismatches: an accepted report lists mismatches`;
    throw parity.refusal('inconsistent', 'mismatches', sentence);
  }
  parity.equals(
    'runtimeProofPackageSha256',
    staticProofPackageSha256,
    `${INVALID}accepted_package_hash_drift: the two proof packages differ`,
  );
  parity.equals(
    'runtimeVerifierReportSha256',
    staticVerifierReportSha256,
    `${INVALID}accepted_report_hash_drift: the two verifier reports differ`,
  );
}

function statesDigest(
  parity: At,
  field: 'runtimeProofPackageSha256' | 'runtimeVerifierReportSha256',
  digest: string,
  name: string,
): void {
  const sentence = `${PARITY}${name}-hash-mismatch: expected ${digest}, got ${parity.record[field]}`;
  parity.equals(field, digest, sentence);
}
