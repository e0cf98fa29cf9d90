import { type RawBuilder, sql } from 'kysely';
import type { Kind } from '../../db/database.ts';

/*
 * A Bloom filter of every run of two to five characters in some texts, in any case. It can tell for
 * certain that a word occurs in none of them. The filters are stored, so a change to the hash needs
 * a migration that empties `event_summaries`.
 */

const LONGEST_RUN = 5;

/** Both are powers of two, so that a filter can be folded in half. */
const MAX_BYTES = 2 ** 17;
const MIN_BYTES = 2 ** 8;

/** Each bit that is tested then rules out at least 60% of the filters that lack the word. */
const MAX_SHARE_SET = 0.4;

/** More would rule out next to nothing more. */
const MAX_BITS_TESTED = 48;

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const BYTES_WITH_BIT = BYTES.slice(0, 8).map((bit) =>
  Buffer.from(BYTES.filter((byte) => byte & (1 << bit))),
);

export class TextFilter {
  readonly #bytes = new Uint8Array(MAX_BYTES);

  add(text: string): void {
    const bytes = this.#bytes;

    eachRun(text, (hash) => {
      const index = (hash >>> 3) & (MAX_BYTES - 1);
      bytes[index] = (bytes[index] ?? 0) | (1 << (hash & 7));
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
  const runs: { hash: number; length: number }[] = [];

  for (const word of words) eachRun(word, (hash, length) => runs.push({ hash, length }));

  // The longest are the rarest, and the database stops at the first that fails.
  const hashes = new Set(runs.sort((a, b) => b.length - a.length).map(({ hash }) => hash));

  return [...hashes].slice(0, MAX_BITS_TESTED).map((hash) => {
    const byte = sql`substr(bits, (cast(${hash >>> 3} as integer) % length(bits)) + 1, 1)`;

    return kind === 'postgres'
      ? sql`get_bit(${byte}, cast(${hash & 7} as integer)) = 1`
      : sql`instr(${BYTES_WITH_BIT[hash & 7]}, ${byte}) > 0`;
  });
}

/** Upper case, because a letter's lower case can depend on its neighbours. The hash is FNV-1a. */
function eachRun(text: string, visit: (hash: number, length: number) => void): void {
  const upper = text.toUpperCase();

  for (let start = 0; start < upper.length; start += 1) {
    const end = Math.min(upper.length, start + LONGEST_RUN);
    let hash = Math.imul(0x811c9dc5 ^ upper.charCodeAt(start), 0x01000193);

    for (let next = start + 1; next < end; next += 1) {
      hash = Math.imul(hash ^ upper.charCodeAt(next), 0x01000193);
      visit(Math.imul(hash, 0x9e3779b1) >>> 12, next - start + 1);
    }
  }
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
