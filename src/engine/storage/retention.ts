import type { Entry } from '../journal/entry.ts';

export interface JournalCaps {
  entries: number;
  characters: number;
}

/** Per source. A journal of this size restores in about a second. */
export const JOURNAL_CAPS: JournalCaps = { entries: 55_000, characters: 64_000_000 };

/** What retention needs to know of a chunk without reading it. */
export interface ChunkInfo extends JournalCaps {
  id: number;
  sifted: boolean;
  from: number;
  to: number;
  /** The time of each entry, from which time travel draws how busy each moment was. */
  times: number[];
}

export function describeChunk(
  { id, sifted, text }: { id: number; sifted: boolean; text: string },
  entries: Entry[],
): ChunkInfo {
  return {
    id,
    sifted,
    entries: entries.length,
    characters: text.length,
    from: entries[0]?.at ?? 0,
    to: entries.reduce((latest, entry) => Math.max(latest, entry.at), 0),
    times: entries.map(({ at }) => at),
  };
}

export function totalOf(chunks: JournalCaps[]): JournalCaps {
  return {
    entries: chunks.reduce((sum, chunk) => sum + chunk.entries, 0),
    characters: chunks.reduce((sum, chunk) => sum + chunk.characters, 0),
  };
}

/** The oldest chunks that end before a time, or that must go for the rest to fit the caps. */
export function expiredChunks(chunks: ChunkInfo[], before: number, caps: JournalCaps): ChunkInfo[] {
  const whole = chunks.filter((chunk) => !chunk.sifted);
  const left = totalOf(whole);
  const expired: ChunkInfo[] = [];

  for (const chunk of whole) {
    const fits = left.entries <= caps.entries && left.characters <= caps.characters;
    if (fits && chunk.to >= before) break;

    expired.push(chunk);
    left.entries -= chunk.entries;
    left.characters -= chunk.characters;
  }

  return expired;
}
