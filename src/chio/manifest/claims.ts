/** A manifest may claim only what its stored report states, or what an export proves by itself. */

import type { Inspection } from '../inspection.ts';
import type { JsonObject } from '../json.ts';
import type { Manifest, ManifestClaim } from '../records/manifest.ts';
import type { ExportContext } from './refs.ts';
import { statedClaims } from './storedReport.ts';

type Claim = Inspection<ManifestClaim>;

export const BUILT_IN_CLAIMS = {
  passport: 'claim.transaction.passport_root_verified',
  report: 'claim.proof_room.verifier_report_bound',
  allowAndDeny: 'claim.proof_room.allow_and_deny_visible',
  coverage: 'claim.proof_room.receipt_coverage_matrix_bound',
  authority: 'claim.proof_room.authority_evidence_bound',
};

export function makesClaim({ claims }: Manifest, id: string): boolean {
  return claims.some(({ claim_id }) => claim_id === id);
}

/** Chio's first-run demonstration has evidence of its own, which no swarm bundle has. */
export function isFirstRun(manifest: Manifest): boolean {
  return (
    manifest.fixture_id === 'single-call-authority' ||
    makesClaim(manifest, BUILT_IN_CLAIMS.authority)
  );
}

export function checkManifestClaims({ manifest }: ExportContext, stored: JsonObject): void {
  const verified = stored.verdict === 'verified' ? statedClaims(stored) : [];
  const stated = new Set([BUILT_IN_CLAIMS.passport, ...verified]);
  const listed = new Set(manifest.record.artifacts.map(({ path }) => path));

  for (const claim of manifest.each('claims')) {
    isBacked(claim, stated);
    requiresListedFiles(claim, listed);
    requiresItsOwnFiles(claim, manifest.record);
  }

  if (!makesClaim(manifest.record, BUILT_IN_CLAIMS.report)) {
    const sentence = `proof-room.claim.missing: ${BUILT_IN_CLAIMS.report}`;
    throw manifest.refusal('missing', 'claims', sentence);
  }
}

function isBacked(claim: Claim, stated: Set<string>): void {
  const id = claim.record.claim_id;

  if (stated.has(id)) {
    claim.equals('result', 'verified', `proof-room.claim.source-result-mismatch: ${id}`);
  } else if (Object.values(BUILT_IN_CLAIMS).includes(id)) {
    claim.equals('result', 'verified', `proof-room.claim.result-unverified: ${id}`);
  } else {
    throw claim.refusal('inconsistent', 'claim_id', `proof-room.claim.unregistered: ${id}`);
  }
}

function requiresListedFiles(claim: Claim, listed: Set<string>): void {
  const { claim_id, required_artifacts } = claim.record;
  const path = required_artifacts.find((required) => !listed.has(required));
  if (path === undefined) return;

  const sentence = `proof-room.claim.required-artifact-missing: ${claim_id} -> ${path}`;
  throw claim.refusal('missing', 'required_artifacts', sentence);
}

function requiresItsOwnFiles(claim: Claim, manifest: Manifest): void {
  const { claim_id, required_artifacts } = claim.record;
  const requires = (path: string, code: string): void => {
    if (required_artifacts.includes(path)) return;
    throw claim.refusal('missing', 'required_artifacts', `proof-room.${code}`, { expected: path });
  };

  if (claim_id === BUILT_IN_CLAIMS.report) {
    requires(manifest.verifier_report_ref.path, 'report.claim-source-missing');
    requires(manifest.proof_room_verifier_report_ref.path, 'ui-report.claim-source-missing');
  }
  if (claim_id === BUILT_IN_CLAIMS.allowAndDeny) {
    requires('artifacts/receipts/allow-receipt.json', 'first-run.allow-missing');
    requires('artifacts/receipts/denial-receipt.json', 'first-run.denial-missing');
  }
}
