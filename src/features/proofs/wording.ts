import type { RefusalKind } from '../../chio/refusal.ts';
import type { Verdict } from '../../chio/verdict.ts';
import type { Signal } from '../../ui/Status.tsx';
import type { Tone } from '../../ui/tone.ts';
import type { Result } from './workbench.ts';

export const VERDICTS: Record<Verdict['verdict'], { word: string; signal: Signal }> = {
  verified: { word: 'Verified', signal: 'done' },
  rejected: { word: 'Rejected', signal: 'failed' },
  incomplete: { word: 'Incomplete', signal: 'warning' },
};

/** These kinds depend on the reviewer's keys or clock, so they do not suggest tampering. */
const CIRCUMSTANTIAL: RefusalKind[] = ['untrusted', 'expired', 'premature', 'oversized'];

export function toneOfKind(kind: RefusalKind): Tone {
  return CIRCUMSTANTIAL.includes(kind) ? 'attention' : 'bad';
}

const LAST_DATE_MS = 8.64e15;

/** Proof times are in UTC, as Chio writes them, so that two reviewers read the same. */
export function formatUtc(unixMs: number | bigint): string {
  if (unixMs > LAST_DATE_MS) return `${unixMs} ms after 1970`;
  return new Date(Number(unixMs))
    .toISOString()
    .replace('T', ' ')
    .replace(/\.\d+Z/, ' UTC');
}

export function formatUnits(units: bigint): string {
  return units.toLocaleString('en-US');
}

export function bundleName({ bundle, isSample }: Result): string {
  return isSample ? `Sample: ${bundle.path}` : bundle.path || 'Loose files';
}

/** Only a verified bundle's contents are shown without a warning in their title. */
export function titled(title: string, { verdict }: Result): string {
  return verdict.verdict === 'verified' ? title : `${title}, unverified`;
}
