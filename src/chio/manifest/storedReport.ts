/** The verifier report that an export carries must equal the one that this run would write. */

import { byCodePoint, type Canonical, canonicalText } from '../canonical.ts';
import { transparencyState } from '../envelope/claims.ts';
import { nameOf } from '../envelope/layout.ts';
import { inFamily } from '../envelope/policy.ts';
import { isObject, type JsonObject } from '../json.ts';
import type { Passport } from '../records/envelope.ts';
import { EXPORT_SCHEMAS } from '../records/manifest.ts';
import type { ParityReport } from '../records/runtime.ts';
import type { Artifact } from '../records/swarm.ts';
import { Refused } from '../refusal.ts';
import type { Run } from '../run.ts';
import type { SwarmReport } from '../swarm/report.ts';
import type { Transaction } from '../transaction.ts';
import type { ReferencedFile } from './refs.ts';

export type Report = Record<string, Canonical | undefined>;

const SWARM_CHECKER = 'chio proof verify --require delegation';

export function checkStoredReport(stored: ReferencedFile, source: Transaction, run: Run): void {
  const { envelope, report, parity } = source;

  // A fresh report would hold parts that this verifier cannot write.
  const hasOtherFamilies = run.gaps.has('foreign-claims') || run.gaps.has('disclosure');
  if (!report || hasOtherFamilies || !reportsOnFamilies(stored.json)) {
    run.leaveUnchecked('stored-report');
    return;
  }

  const transparency = transparencyState(envelope.evidence.record.nodes);
  const field = firstDifference(
    normalised(stored.json),
    normalised(transactionReport(envelope.passport, report, transparency, parity)),
  );
  if (field === undefined) return;

  const sentence =
    'proof-room.report.mismatch: verifier report does not match transaction passport';
  throw new Refused('inconsistent', sentence, { artifact: stored.path, field });
}

/** The claims that a stored report calls verified. */
export function statedClaims(stored: JsonObject): string[] {
  const claims = stored.verified_claims ?? stored.verifiedClaims;
  return Array.isArray(claims) ? claims.filter((id) => typeof id === 'string') : [];
}

function reportsOnFamilies(stored: JsonObject): boolean {
  return (
    'family_reports' in stored || statedClaims(stored).some((id) => !inFamily(id, 'transaction'))
  );
}

/** Chio's report on a whole transaction, round its report on the swarm. */
export function transactionReport(
  { path, record: passport }: Artifact<Passport>,
  swarm: SwarmReport,
  transparency: string,
  parity: ParityReport | undefined,
): Report {
  return {
    schema: EXPORT_SCHEMAS.storedReport,
    id: `verifier-report-${passport.id}`,
    issued_at: passport.issued_at,
    verdict: 'verified',
    passport_id: passport.id,
    passport_path: nameOf(path),
    evidence_graph_path: passport.evidence_graph_path,
    evidence_graph_sha256: passport.evidence_graph_sha256,
    claim_set_path: passport.claim_set_path,
    claim_set_sha256: passport.claim_set_sha256,
    verifier_policy_path: passport.verifier_policy_path,
    verifier_policy_sha256: passport.verifier_policy_sha256,
    transparencyState: transparency,
    verified_claims: swarm.verifiedClaims,
    family_reports: [{ ...swarm, hopReports: swarm.hopReports.map((hop) => ({ ...hop })) }],
    runtime_proof_parity_report: parity,
    ...impliedBy(swarm.verifiedClaims),
  };
}

/** The members that follow from a verified report's claims. A stored report may leave them out. */
function impliedBy(claims: readonly Canonical[]): Report {
  return {
    accepted: true,
    state: 'verified',
    claimResults: claims.map((claim_id) => ({
      claim_id,
      status: 'verified',
      verifier_module: SWARM_CHECKER,
    })),
    checker_provenance: claims.map((claim_id) => ({ claim_id, checker: SWARM_CHECKER })),
  };
}

function normalised(report: Report): Report {
  const claims = report.verified_claims;
  const whole = { ...impliedBy(Array.isArray(claims) ? claims : []), ...report };

  for (const field of ['verified_claims', 'claimResults', 'checker_provenance']) {
    const list = whole[field];
    if (Array.isArray(list)) whole[field] = list.toSorted(byClaimId);
  }
  return whole;
}

function byClaimId(left: Canonical, right: Canonical): number {
  const idOf = (entry: Canonical): string => {
    const id = isObject(entry) ? entry.claim_id : entry;
    return typeof id === 'string' ? id : '';
  };
  return byCodePoint(idOf(left), idOf(right));
}

function firstDifference(left: Report, right: Report): string | undefined {
  const textAt = (report: Report, field: string): string =>
    canonicalText({ value: Object.hasOwn(report, field) ? report[field] : undefined }, 'wrapped');

  return [...Object.keys(right), ...Object.keys(left)].find(
    (field) => textAt(left, field) !== textAt(right, field),
  );
}
