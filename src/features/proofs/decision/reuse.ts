import { claimedDigest } from '../../../chio/claimedGraph.ts';
import type { Decision } from '../../../model/decision.ts';

/** A proof does not name its request, so this finds other requests that use the same one. */
export function othersUsingItsProof(decision: Decision, all: Decision[]): Decision[] {
  if (!decision.proofClaim) return [];
  const digest = claimedDigest(decision.proofClaim);

  return all.filter(
    ({ key, proofClaim, ruling }) =>
      key !== decision.key &&
      ((proofClaim && claimedDigest(proofClaim) === digest) ||
        ruling?.proof?.graphSha256 === digest),
  );
}
