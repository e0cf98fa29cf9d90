import * as v from 'valibot';
import { SOURCE_IDS } from '../../sources/config.ts';

/** The version of the entries below, wherever they are kept: browser, server or recording. */
export const JOURNAL_VERSION = 1;

/** The range of a JavaScript date. */
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const stamp = { at: time, source: v.picklist(SOURCE_IDS) };

/** Something that a source took in, a gap that it reported, or a change in its link. */
export const entrySchema = v.union([
  v.object({ ...stamp, input: v.nonOptional(v.unknown()) }),
  v.object({ ...stamp, gap: v.object({ from: time, to: time, reason: v.string() }) }),
  v.object({ ...stamp, link: v.picklist(['connecting', 'live', 'stalled', 'down', 'sign-in']) }),
]);

export type Entry = v.InferOutput<typeof entrySchema>;

export interface ReadEntries {
  entries: Entry[];
  /** Lines that were torn or malformed. They cost only themselves. */
  unreadable: number;
}

export function writeEntry(entry: Entry): string {
  return JSON.stringify(entry);
}

export function readEntry(line: string): Entry | null {
  try {
    return v.parse(entrySchema, JSON.parse(line));
  } catch {
    return null;
  }
}

export function readEntries(lines: readonly string[]): ReadEntries {
  const read = lines.filter((line) => line.trim() !== '').map(readEntry);
  const entries = read.filter((entry) => entry !== null);

  return { entries, unreadable: read.length - entries.length };
}
