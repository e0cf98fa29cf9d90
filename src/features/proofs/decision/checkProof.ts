import type { FoundBundle } from '../../../chio/intake/bundle.ts';
import type { ProofCheck } from '../../../chio/proofCheck.ts';
import { isAnsweredByServer } from '../../../decisions/answerContext.ts';
import type { Decision, ProofEvidence } from '../../../model/decision.ts';
import { getNow } from '../../../store/clock.ts';
import { getConfig } from '../../../store/config.ts';
import { queryClient } from '../../../store/queryClient.ts';
import type { PickedFile } from '../open/files.ts';
import { trustedKeys, trustOf, useKeyring } from '../trust/keyring.ts';
import { Verifier } from '../verifier/Verifier.ts';

/** Separate from the Proofs view's worker, so that cancelling there does not affect cards. */
const verifier = new Verifier();

/** Bundles can be large, so few are kept. A card asks again for one that was evicted. */
const MAX_SUPPLIED = 16;

/** What a reviewer dropped on each card. It takes the place of what the request carries. */
const supplied = new Map<string, FoundBundle[]>();

// Reset, not refreshed: an old verdict must not stand while the new one is worked out.
useKeyring.subscribe(() => queryClient.resetQueries({ queryKey: ['proof'] }));

export function proofQueryKey({ key, revision }: Decision): string[] {
  return ['proof', key, revision];
}

export async function supplyProof(decision: Decision, files: PickedFile[]): Promise<void> {
  supplied.set(decision.key, await verifier.call((api) => api.open(files)));
  for (const key of [...supplied.keys()].slice(0, -MAX_SUPPLIED)) supplied.delete(key);

  await queryClient.resetQueries({ queryKey: proofQueryKey(decision) });
}

/** Whether a dropped bundle leaves this browser: only where the server must see it to take a vote. */
export function serverNeedsProof(decision: Decision): boolean {
  const config = getConfig();
  const isRequired = config.guardrails.requireProof && decision.productionTarget !== null;

  return isRequired && isAnsweredByServer(decision, config);
}

/** The dropped bundle that was judged, as an archive in base64, if the server needs it. */
export async function archiveForServer(decision: Decision): Promise<string | undefined> {
  if (!serverNeedsProof(decision) || !supplied.has(decision.key)) return undefined;

  const bundle = queryClient.getQueryData<ProofCheck | null>(proofQueryKey(decision))?.bundle;
  if (!bundle || !('files' in bundle)) return undefined;

  const { archiveOf } = await import('./archive.ts');
  return archiveOf(bundle.files);
}

/** Null while there is no bundle. */
export async function checkCardProof({ key, proofClaim }: Decision): Promise<ProofCheck | null> {
  const proof = supplied.get(key) ?? proofClaim?.archiveBase64;
  if (!proofClaim || !proof) return null;

  const { graphId, graphSha256 } = proofClaim;
  const options = { ...trustOf(trustedKeys()), nowMs: getNow() };
  return verifier.call((api) => api.checkProof(proof, { graphId, graphSha256 }, options));
}

/**
 * The card then shows this result. A verifier that fails has proven nothing. Rejects if the proof
 * was `drawn` as verified and no longer is, since the person approved on the strength of it.
 */
export async function recheck(
  decision: Decision,
  drawn: ProofEvidence | null,
): Promise<ProofEvidence | null> {
  const check = await checkCardProof(decision).catch(() => null);
  queryClient.setQueryData(proofQueryKey(decision), check);

  if (drawn?.verdict === 'verified' && check?.evidence.verdict !== 'verified') {
    throw new Error('The proof no longer verifies.');
  }

  return check?.evidence ?? null;
}
