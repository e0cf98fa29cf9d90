import type { Answer, Decision, ProofEvidence } from '../../model/decision.ts';
import { lazy } from '../../ui/lazy.tsx';
import { takeDrop } from './open/takeDrop.ts';

export const ProofsView = lazy(async () => ({
  default: (await import('./ProofsView.tsx')).ProofsView,
}));

export const ProofBesideDecision = lazy(async () => ({
  default: (await import('./decision/ProofBesideDecision.tsx')).ProofBesideDecision,
}));

export const TrustedKeysSettings = lazy(async () => ({
  default: (await import('./trust/TrustedKeysSettings.tsx')).TrustedKeysSettings,
}));

/** Verifies a request's bundle again, with the keys and the clock of this moment. */
export async function recheckProof(
  decision: Decision,
  drawn: ProofEvidence | null,
): Promise<Pick<Answer, 'proof' | 'proofArchive'>> {
  if (!decision.proofClaim) return { proof: null };

  const { recheck, archiveForServer } = await import('./decision/checkProof.ts');
  return { proof: await recheck(decision, drawn), proofArchive: await archiveForServer(decision) };
}

/** Call it during the drop event itself. The result shows in the Proofs view. */
export async function openDroppedBundle(dataTransfer: DataTransfer): Promise<void> {
  const dropped = takeDrop(dataTransfer);
  await (await import('./workbench.ts')).openDrop(dropped);
}
