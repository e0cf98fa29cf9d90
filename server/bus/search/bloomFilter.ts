import { type RawBuilder, sql } from 'kysely';
import type { Kind } from '../../db/database.ts';

/*
 * A Bloom filter of every run of two to five characters in some texts, in any case. It can tell for
 * certain that a word occurs in none of them. The filters are stored, so a change to the hash needs
 * a migration that empties `event_summaries`.
 */

const LONGEST_RUN = 5;

/** A short word has few runs to test, so each of these sets up to three bits, and not one. */
const SHORT_RUN = 3;

/** Both are powers of two, so that a filter can be folded in half. An index has 17 bits. */
const MAX_BYTES = 2 ** 17;
const MIN_BYTES = 2 ** 8;

/** Each bit that is tested then rules out at least 60% of the filters that lack the word. */
const MAX_SHARE_SET = 0.4;

/** More would rule out next to nothing more. */
const MAX_RUNS_TESTED = 48;

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);

export class BloomFilter {
  readonly #bytes = new Uint8Array(MAX_BYTES);

  add(text: string): void {
    const bytes = this.#bytes;

    eachRun(text, (index, mask) => {
      bytes[index] = (bytes[index] ?? 0) | mask;
    });
  }

  /** As few bytes as keep it useful. */
  compact(): Buffer {
    let bytes = this.#bytes;

    while (bytes.length > MIN_BYTES) {
      const half = folded(bytes);
      if (shareSet(half) > MAX_SHARE_SET) break;

      bytes = half;
    }

    return Buffer.from(bytes);
  }
}

/** Conditions that the column `bits` meets if its texts hold all of these words. */
export function mayHoldAll(words: string[], kind: Kind): RawBuilder<boolean>[] {
  const runs: { index: number; mask: number; length: number }[] = [];

  for (const word of words)
    eachRun(word, (index, mask, length) => runs.push({ index, mask, length }));

  // The longest are the rarest, and the database stops at the first that fails.
  runs.sort((first, second) => second.length - first.length);

  return runs.slice(0, MAX_RUNS_TESTED).map(({ index, mask }) => {
    const byte = sql`substr(bits, (cast(${index} as integer) % length(bits)) + 1, 1)`;
    const passing = Buffer.from(BYTES.filter((each) => (each & mask) === mask));

    return kind === 'postgres'
      ? sql`position(${byte} in cast(${passing} as bytea)) > 0`
      : sql`instr(${passing}, ${byte}) > 0`;
  });
}

/** Upper case, because a letter's lower case can depend on its neighbours. The hash is FNV-1a. */
function eachRun(text: string, visit: (index: number, mask: number, length: number) => void): void {
  const upper = text.toUpperCase();

  for (let start = 0; start < upper.length; start += 1) {
    const end = Math.min(upper.length, start + LONGEST_RUN);
    let hash = Math.imul(0x811c9dc5 ^ upper.charCodeAt(start), 0x01000193);

    for (let next = start + 1; next < end; next += 1) {
      hash = Math.imul(hash ^ upper.charCodeAt(next), 0x01000193);

      const length = next - start + 1;
      const mixed = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
      const more = length <= SHORT_RUN ? bitAt(mixed, 6) | bitAt(mixed, 9) : 0;

      visit(mixed >>> 15, bitAt(mixed, 12) | more, length);
    }
  }
}

/** One of a byte's bits, chosen by three bits of a hash. */
function bitAt(hash: number, shift: number): number {
  return 1 << ((hash >>> shift) & 7);
}

function folded(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const half = bytes.slice(0, bytes.length / 2);

  for (let index = 0; index < half.length; index += 1) {
    half[index] = (half[index] ?? 0) | (bytes[half.length + index] ?? 0);
  }

  return half;
}

function shareSet(bytes: Uint8Array): number {
  let count = 0;

  for (let index = 0; index < bytes.length; index += 1) {
    for (let byte = bytes[index] ?? 0; byte !== 0; byte &= byte - 1) count += 1;
  }

  return count / (bytes.length * 8);
}
