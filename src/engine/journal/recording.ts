import * as v from 'valibot';
import { type Config, guardrailsSchema } from '../../model/config.ts';
import { configSchema } from '../../sources/config.ts';
import { SOURCES } from '../sources.ts';
import { type Entry, JOURNAL_VERSION, MASKING_VERSION, readEntries, writeEntry } from './entry.ts';

const FORMAT = 'swarmdeck-recording';

/** Several times the largest journal that a browser keeps. */
export const MAX_RECORDING_BYTES = 256 * 2 ** 20;

/** A span of the journal, with the settings under which it was read. */
export interface Recording {
  from: number;
  to: number;
  config: Config;
  /** Those before `from` give the state at `from`. */
  entries: Entry[];
  /** How many entries could not be read, here or in what this was made from. */
  unreadable: number;
}

export type ReadRecording =
  { ok: true; recording: Recording; needsRemasking: boolean } | { ok: false; reason: string };

const labelSchema = v.object({ format: v.literal(FORMAT), version: v.number() });

/**
 * The part of the configuration that reducers read. The bus's and the daemon's addresses and
 * accounts stay out of the file, and a key that a later release adds is passed over.
 */
const settingsSchema = v.object({
  now: v.optional(v.number()),
  ...Object.fromEntries(SOURCES.map(({ id, recorded }) => [id, recorded])),
  guardrails: v.object(guardrailsSchema.entries),
});

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const headerSchema = v.pipe(
  v.object({
    from: v.pipe(v.number(), v.minValue(0)),
    to: v.pipe(v.number(), v.maxValue(8.64e15)),
    entries: count,
    unreadable: count,
    masking: v.optional(count),
    config: settingsSchema,
  }),
  v.check((header) => header.from <= header.to, 'it ends before it starts'),
);

/** JSON Lines: a header, then one entry a line. */
export function writeRecording({ from, to, config, entries, unreadable }: Recording): string[] {
  const header = {
    format: FORMAT,
    version: JOURNAL_VERSION,
    from,
    to,
    entries: entries.length,
    unreadable,
    masking: MASKING_VERSION,
    config: v.parse(settingsSchema, config),
  };

  return [JSON.stringify(header), ...entries.map(writeEntry)].map((line) => `${line}\n`);
}

export function readRecording(text: string): ReadRecording {
  const [first = '', ...lines] = text.trimStart().split(/\r\n?|\n/);
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), first).output;

  const label = v.safeParse(labelSchema, json);
  if (!label.success) return refused(whyNoHeader(text));

  if (label.output.version !== JOURNAL_VERSION) {
    return refused(
      `This recording has format version ${label.output.version}, and this Swarmdeck reads ` +
        `version ${JOURNAL_VERSION}. Upgrade Swarmdeck to open it.`,
    );
  }

  const header = v.safeParse(headerSchema, json);
  if (!header.success) {
    const [issue] = header.issues;
    const place = v.getDotPath(issue);

    return refused(
      `The recording's header is damaged${place ? ` at ${place}` : ''}: ${issue.message}.`,
    );
  }

  const { from, to, entries: promised } = header.output;
  const config = v.parse(configSchema, header.output.config);
  const read = readEntries(lines);

  const times = [from, to, ...read.entries.map(({ at }) => at)];
  if (times.some(isInSeconds)) {
    return refused('This recording has times in seconds. They must be in milliseconds since 1970.');
  }

  // What lies past the end, as in two files that were joined, would never be played.
  const entries = read.entries.filter(({ at }) => at <= to);
  const unused = read.unreadable + read.entries.length - entries.length;

  // A file cut at a line's end has no bad line, but it is short of what its header promises.
  const unreadable = header.output.unreadable + Math.max(unused, promised - entries.length);

  const needsRemasking = header.output.masking === undefined;

  return { ok: true, recording: { from, to, config, entries, unreadable }, needsRemasking };
}

/** As milliseconds these would lie before March 1973, and as seconds they lie after it. */
function isInSeconds(time: number): boolean {
  return time >= 1e8 && time < 1e11;
}

function whyNoHeader(text: string): string {
  if (text.trim() === '') return 'The file is empty.';

  return text.includes(`"${FORMAT}"`)
    ? 'This recording has been edited: its first line is no longer its header, whole and valid. ' +
        'It must be JSON Lines, with one value a line and nothing around them.'
    : 'This is not a Swarmdeck recording: its first line is not a recording header in UTF-8.';
}

function refused(reason: string): ReadRecording {
  return { ok: false, reason };
}
