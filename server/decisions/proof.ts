import type { Trust } from '../../src/chio/keys.ts';
import { checkProof } from '../../src/chio/proofCheck.ts';
import type { ProofChecker } from './service.ts';

/** A page's own finding is never taken on trust: with no bundle to check, a vote has no proof. */
export function proofChecker(trust: Trust, now: () => number): ProofChecker {
  return async ({ card: { proofClaim } }, { proofArchive }) => {
    const archive = proofArchive ?? proofClaim?.archiveBase64;
    if (!proofClaim || !archive) return null;

    const bytes = new Uint8Array(Buffer.from(archive, 'base64'));
    return (await checkProof(bytes, proofClaim, { ...trust, nowMs: now() })).evidence;
  };
}
