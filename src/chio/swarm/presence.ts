import { Refused } from '../refusal.ts';
import type { SwarmContext } from './context.ts';

export function checkWitnessKeys({ witnessKeys }: SwarmContext): void {
  if (witnessKeys.size > 0) return;

  throw new Refused(
    'untrusted',
    'trusted swarm witness keys missing: CHIO_SWARM_TRUSTED_WITNESS_KEYS must pin trusted swarm witness keys',
  );
}

export function checkDelegationEvidence({ tokens, chains }: SwarmContext): void {
  if (tokens.length > 0 && chains.length > 0) return;

  throw new Refused(
    'missing',
    'signed swarm delegation evidence missing: continuation tokens and witness chains are required',
  );
}
