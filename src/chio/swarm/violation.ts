import type { Inspection } from '../inspection.ts';
import type { Hop } from '../records/swarm.ts';
import type { Detail, RefusalKind, Refused } from '../refusal.ts';

export const ATTENUATION_INVALID = 'swarm attenuation witness invalid: ';
export const VIOLATION = `${ATTENUATION_INVALID}attenuation violation: `;

/** A refusal of the proof that a hop only narrows its parent's scope. */
export function violation(
  hop: Inspection<Hop>,
  kind: RefusalKind,
  fault: string,
  detail?: Detail,
): Refused {
  return hop.refusal(kind, 'scopeSubsetProof', VIOLATION + fault, detail);
}
