import { failureCode, openingOf } from '../failureCodes.ts';
import type { Verdict } from '../verdict.ts';

export const ABSENT = 'pinned proof bundle is absent: ';

/** The result that a bundle is expected to have. */
export interface Pin {
  verdict: Verdict['verdict'];
  /** A failure code, or the start of a sentence. */
  failure: string | null;
}

export function meetsPin(verdict: Verdict, pin: Pin): boolean {
  if (verdict.verdict !== pin.verdict) return false;
  if (verdict.verdict !== 'rejected') return true;

  const { sentence } = verdict.refusal;
  if (sentence.startsWith(ABSENT)) return false;

  const spellings = [failureCode(sentence), openingOf(sentence), sentence];
  return pin.failure === null || spellings.includes(pin.failure);
}
