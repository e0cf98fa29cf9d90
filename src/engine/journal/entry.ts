import * as v from 'valibot';
import { quickParser } from '../../model/quickParser.ts';
import type { InputEdit } from '../../model/source.ts';
import { SOURCE_IDS } from '../../sources/config.ts';

/** The version of the entries below, in a browser or in a recording. */
export const JOURNAL_VERSION = 1;

/** Rises when what was stored before must be masked afresh. */
export const MASKING_VERSION = 2;

/** The range of a JavaScript date. */
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const stamp = { at: time, source: v.picklist(SOURCE_IDS) };

/** `partial`: in a recording, what is left of an event from before its span. */
const inputEntrySchema = v.object({
  ...stamp,
  input: v.nonOptional(v.unknown()),
  partial: v.optional(v.boolean()),
});

const linkEntrySchema = v.union([
  v.object({ ...stamp, gap: v.object({ from: time, to: time, reason: v.string() }) }),
  v.object({ ...stamp, link: v.picklist(['connecting', 'live', 'stalled', 'down', 'sign-in']) }),
]);

const parseInputEntry = quickParser(inputEntrySchema);

/** Something that a source took in, a gap that it reported, or a change in its link. */
export type Entry = v.InferOutput<typeof inputEntrySchema | typeof linkEntrySchema>;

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
    const value: unknown = JSON.parse(line);
    return parseInputEntry(value) ?? v.parse(linkEntrySchema, value);
  } catch {
    return null;
  }
}

export function readEntries(lines: readonly string[]): ReadEntries {
  const read = lines.filter((line) => line.trim() !== '').map(readEntry);
  const entries = read.filter((entry) => entry !== null);

  return { entries, unreadable: read.length - entries.length };
}

/** The entry with its input edited, or nothing if the edit drops it. */
export function editEntry(entry: Entry, edit: InputEdit): Entry[] {
  if (!('input' in entry)) return [entry];

  const input = edit(entry.input);
  if (input === entry.input) return [entry];

  return input === null ? [] : [{ ...entry, input }];
}

/** A line that cannot be read is kept, since a later release may have written it. */
export function editLines(text: string, edit: InputEdit): string {
  const lines = text.split('\n').flatMap((line) => {
    const entry = readEntry(line);
    return entry ? editEntry(entry, edit).map(writeEntry) : line;
  });

  return lines.join('\n');
}
