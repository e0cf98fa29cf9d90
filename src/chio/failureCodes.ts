/** The codes by which Chio's fixtures and negative cases name a refusal. */

import { IN_EVIDENCE } from './envelope/wording.ts';

/** Chio's command prints every refusal of an export's manifest behind this. */
export const IN_EXPORT = 'proof room bundle: ';
export const SOURCE_FAILED = 'proof-room.source-verifier.failed: ';
export const PASSPORT_INVALID = 'proof-room.passport.invalid: ';

const WRAPPERS = [
  IN_EXPORT,
  SOURCE_FAILED,
  PASSPORT_INVALID,
  IN_EVIDENCE,
  'swarm authority invalid: ',
];

/** A sentence without the prefixes that only say where the refusal came from. */
export function unwrapped(sentence: string): string {
  return WRAPPERS.reduce(
    (rest, prefix) => (rest.startsWith(prefix) ? rest.slice(prefix.length) : rest),
    sentence,
  );
}

export function openingOf(sentence: string): string {
  return unwrapped(sentence).split(': ', 1).join();
}

export function failureCode(sentence: string): string {
  const bare = unwrapped(sentence);
  const head = bare.split(':', 1).join();
  if (head.includes('.') && /^[a-z0-9._-]+$/.test(head)) return bare;

  const words = openingOf(sentence)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return `proof-room.negative.${words?.join('-') ?? 'unknown'}`;
}

export function matchesCode(sentence: string, code: string): boolean {
  if (failureCode(sentence) === code) return true;
  if (code === '') return false;

  for (let at = sentence.indexOf(code); at >= 0; at = sentence.indexOf(code, at + 1)) {
    const before = sentence[at - 1] ?? ':';
    const after = sentence[at + code.length] ?? ':';
    if (/[:\s]/.test(before) && after === ':') return true;
  }
  return false;
}
