import type { Examination } from '../../../chio/examine.ts';
import { isTestKey } from '../../../chio/keys.ts';
import type { Decision, ProofClaim, ProofEvidence } from '../../../model/decision.ts';

/** What an answer records about a bundle that was checked as of the present. */
export function evidenceOf(examination: Examination, claim: ProofClaim): ProofEvidence {
  const { verdict, swarm, graphSha256, signers } = examination;
  const graphId = swarm.graph?.record.graphId ?? null;

  return {
    verdict: verdict.verdict,
    matchesClaim: graphId === claim.graphId && graphSha256 === digestIn(claim),
    graphId,
    graphSha256,
    fitForProduction: verdict.verdict === 'verified' && !signers.some(({ key }) => isTestKey(key)),
  };
}

/** A proof does not name its request, so this finds other requests that use the same one. */
export function othersUsingItsProof(decision: Decision, all: Decision[]): Decision[] {
  if (!decision.proofClaim) return [];
  const digest = digestIn(decision.proofClaim);

  return all.filter(
    ({ key, proofClaim, ruling }) =>
      key !== decision.key &&
      ((proofClaim && digestIn(proofClaim) === digest) || ruling?.proof?.graphSha256 === digest),
  );
}

function digestIn(claim: ProofClaim): string {
  return claim.graphSha256.trim().toLowerCase();
}
