/** Checks the proof that a request names. The page and the server both judge a vote by this. */

import { type ClaimedGraph, claimedDigest } from './claimedGraph.ts';
import type { Bytes } from './crypto/digest.ts';
import { type Examination, examine } from './examine.ts';
import type { FoundBundle } from './intake/bundle.ts';
import { findBundles, inputFile } from './intake/findBundles.ts';
import { isTestKey } from './keys.ts';
import type { VerifyOptions } from './run.ts';
import type { Verdict } from './verdict.ts';

/** What a vote records about its proof. */
export interface VoteEvidence {
  verdict: Verdict['verdict'];
  /** The bundle holds the claimed graph. */
  matchesClaim: boolean;
  graphId: string | null;
  graphSha256: string | null;
  /** Verified, with no published test key among its signers. A vote also needs `matchesClaim`. */
  fitForProduction: boolean;
}

export interface ProofCheck extends Examination {
  bundle: FoundBundle;
  evidence: VoteEvidence;
}

/**
 * `proof` is an archive's bytes, or bundles that are already unpacked. Of several bundles, the one
 * that holds the claimed graph is judged, else the first. Bad input gives a rejection, not an error.
 */
export async function checkProof(
  proof: Bytes | FoundBundle[],
  claim: ClaimedGraph,
  options: VerifyOptions,
): Promise<ProofCheck> {
  const bundles = Array.isArray(proof)
    ? proof
    : await findBundles([inputFile({ path: 'archive', bytes: proof })]);

  let first: ProofCheck | undefined;
  for (const bundle of bundles) {
    const examination = await examine(bundle, options);
    const check = { ...examination, bundle, evidence: evidenceOf(examination, claim) };

    if (check.evidence.matchesClaim) return check;
    first ??= check;
  }

  if (!first) throw new RangeError('There is no bundle to check.');
  return first;
}

function evidenceOf(examination: Examination, claim: ClaimedGraph): VoteEvidence {
  const { verdict, swarm, graphSha256, signers } = examination;
  const graphId = swarm.graph?.record.graphId ?? null;

  return {
    verdict: verdict.verdict,
    matchesClaim: graphId === claim.graphId && graphSha256 === claimedDigest(claim),
    graphId,
    graphSha256,
    fitForProduction: verdict.verdict === 'verified' && !signers.some(({ key }) => isTestKey(key)),
  };
}
