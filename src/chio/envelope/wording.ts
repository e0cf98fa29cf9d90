/** The pieces that Chio builds its envelope sentences from. */

import type { Inspection } from '../inspection.ts';

export const IN_EVIDENCE = 'invalid evidence graph artifact: ';
export const IN_POLICY = 'invalid verifier policy artifact: ';
export const UNSUPPORTED_POLICY = 'unsupported verifier policy schema: ';

export function inPassportField(field: string): string {
  return `invalid transaction passport field ${field}: `;
}

/** Chio prints the empty value after the colon, so the sentence ends in a space. */
export function empty(label: string): string {
  return `${label} must not be empty: `;
}

export function filled<Field extends string>(
  at: Inspection<Record<Field, string>>,
  field: Field,
  label: string,
): void {
  if (at.record[field] === '') throw at.refusal('malformed', field, empty(label));
}

/** No entry is empty or comes twice. */
export function distinct<Field extends string>(
  at: Inspection<Record<Field, string[]>>,
  field: Field,
  wording: { label: string; duplicate: string },
): void {
  const seen = new Set<string>();
  for (const entry of at.record[field]) {
    if (entry === '') throw at.refusal('malformed', field, empty(wording.label));
    if (seen.has(entry)) throw at.refusal('malformed', field, `${wording.duplicate}: ${entry}`);
    seen.add(entry);
  }
}
