import { digestOf } from '../crypto/digest.ts';
import { type Inspection, inspect } from '../inspection.ts';
import {
  type ClaimSet,
  claimSetShape,
  ENVELOPE_SCHEMAS,
  type EvidenceNode,
  type PassportClaim,
  type Policy,
} from '../records/envelope.ts';
import { readRecord } from '../records/fields.ts';
import { Refused } from '../refusal.ts';
import type { Envelope } from './evidence.ts';
import { matchesDigest } from './fileDigest.ts';
import { COMMERCE_CLAIMS } from './policy.ts';
import { distinct, filled, IN_EVIDENCE } from './wording.ts';

type At = Inspection<ClaimSet>;

const STATUSES = ['verified', 'omitted', 'unsupported', 'failed'];

export function checkClaimSet(envelope: Envelope, node: EvidenceNode): void {
  const claimSet = readBoundClaimSet(envelope, node);
  headerIsFilled(claimSet);

  const seen = new Set<string>();
  for (const claim of claimSet.each('claims')) {
    const duplicate = `${IN_EVIDENCE}duplicate claim set claim: ${claim.record.claim_id}`;
    claimIsFilled(claim);
    claim.firstOf(seen, 'claim_id', duplicate);
    statusIsKnown(claim);
  }

  requiredClaimsAreVerified(claimSet, envelope.policy.record);
}

function readBoundClaimSet({ layout, passport }: Envelope, { path }: EvidenceNode): At {
  const file = layout.listed.find(path);
  if (!file) {
    throw new Refused('missing', `missing evidence graph artifact: ${path}`, { artifact: path });
  }

  const digests = { expected: passport.record.claim_set_sha256, actual: digestOf(file.bytes) };
  matchesDigest(file, digests, `evidence graph artifact digest mismatch for ${path}`);

  const source = { prefix: `${IN_EVIDENCE}invalid claim set: `, artifact: file.path };
  return inspect({ path: file.path, record: readRecord(claimSetShape, file.bytes, source) });
}

function headerIsFilled(claimSet: At): void {
  const unsupported = `${IN_EVIDENCE}unsupported claim set schema`;
  claimSet.equals('schema', ENVELOPE_SCHEMAS.claimSet, unsupported, 'malformed');
  filled(claimSet, 'id', `${IN_EVIDENCE}claim set id`);
  filled(claimSet, 'issued_at', `${IN_EVIDENCE}claim set issued_at`);

  if (claimSet.record.claims.length === 0) {
    const sentence = `${IN_EVIDENCE}claim set must contain at least one claim`;
    throw claimSet.refusal('malformed', 'claims', sentence);
  }
}

function claimIsFilled(claim: Inspection<PassportClaim>): void {
  filled(claim, 'claim_id', `${IN_EVIDENCE}claim id`);
  filled(claim, 'verifier_module', `${IN_EVIDENCE}claim verifier module`);
  distinct(claim, 'required_evidence', {
    label: `${IN_EVIDENCE}required evidence`,
    duplicate: `${IN_EVIDENCE}duplicate claim set required evidence`,
  });
  distinct(claim, 'evidence_refs', {
    label: `${IN_EVIDENCE}evidence ref`,
    duplicate: `${IN_EVIDENCE}duplicate claim set evidence ref`,
  });
}

function statusIsKnown(claim: Inspection<PassportClaim>): void {
  const { status, failure_reason } = claim.record;

  if (status === 'failed' && !failure_reason) {
    const sentence = `${IN_EVIDENCE}failed claim set entry missing failure reason`;
    throw claim.refusal('malformed', 'failure_reason', sentence);
  }
  if (!STATUSES.includes(status)) {
    const sentence = `${IN_EVIDENCE}unsupported claim set status: ${status}`;
    throw claim.refusal('malformed', 'status', sentence);
  }
}

function requiredClaimsAreVerified(claimSet: At, policy: Policy): void {
  const claims = new Map(claimSet.each('claims').map((claim) => [claim.record.claim_id, claim]));
  const forCommerce = policy.required_commerce_states.flatMap(
    (state) => COMMERCE_CLAIMS.get(state) ?? [],
  );

  for (const id of [...policy.required_claims, ...forCommerce]) {
    const claim = claims.get(id);
    if (!claim) {
      const sentence = `${IN_EVIDENCE}claim set missing required claim: ${id}`;
      throw claimSet.refusal('missing', 'claims', sentence);
    }

    const sentence = `${IN_EVIDENCE}claim set required claim was not verified: ${id}`;
    claim.equals('status', 'verified', sentence);
  }
}
