import type { Profile } from './canonical.ts';
import type { Refusal } from './refusal.ts';
import type { SwarmReport } from './swarm/report.ts';

/** Something that Chio would go on to check and this verifier does not. */
export type Gap =
  | 'foreign-claims'
  | 'disclosure'
  | 'cumulative-binding'
  | 'no-swarm-claims'
  | 'first-run'
  | 'stored-report'
  | 'other-schemas'
  | 'receipt-signatures'
  | 'negative-cases';

export type Verdict =
  | { verdict: 'verified'; profile: Profile; report: SwarmReport }
  /** The profile is known once the passport's signature has verified. */
  | { verdict: 'rejected'; profile: Profile | null; refusal: Refusal }
  /** Nothing failed, but this is not a pass. */
  | { verdict: 'incomplete'; profile: Profile; report: SwarmReport | null; gaps: Gap[] };

export function reasonOf(verdict: Verdict): string | null {
  return verdict.verdict === 'rejected' ? verdict.refusal.sentence : null;
}

export function reportOf(verdict: Verdict): SwarmReport | null {
  return verdict.verdict === 'rejected' ? null : verdict.report;
}
