import * as v from 'valibot';
import { type Config, configSchema } from '../model/config.ts';
import { type Entry, JOURNAL_VERSION, readEntries, writeEntry } from './entry.ts';

const FORMAT = 'swarmdeck-recording';

/** Several times the largest journal that a browser keeps. */
export const MAX_RECORDING_BYTES = 256 * 2 ** 20;

/** A span of the journal, with the settings under which it was read. */
export interface Recording {
  from: number;
  to: number;
  config: Config;
  /** Those before `from` are what the state at `from` rests on. */
  entries: Entry[];
}

export type ReadRecording =
  { ok: true; recording: Recording; unreadable: number } | { ok: false; reason: string };

const labelSchema = v.object({ format: v.literal(FORMAT), version: v.number() });

const headerSchema = v.pipe(
  v.object({
    from: v.pipe(v.number(), v.minValue(0)),
    to: v.pipe(v.number(), v.maxValue(8.64e15)),
    entries: v.number(),
    config: configSchema,
  }),
  v.check((header) => header.from <= header.to, 'it ends before it starts'),
);

/** JSON Lines: a header, then one entry a line. */
export function writeRecording({ from, to, config, entries }: Recording): string[] {
  const header = {
    format: FORMAT,
    version: JOURNAL_VERSION,
    from,
    to,
    entries: entries.length,
    config: { ...config, graymatter: withoutAccount(config.graymatter) },
  };

  return [JSON.stringify(header), ...entries.map(writeEntry)].map((line) => `${line}\n`);
}

export function readRecording(text: string): ReadRecording {
  const [first = '', ...lines] = text.trimStart().split(/\r\n?|\n/);
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), first).output;

  const label = v.safeParse(labelSchema, json);
  if (!label.success) {
    return refused('This is not a Swarmdeck recording: its first line is not a recording header.');
  }

  if (label.output.version !== JOURNAL_VERSION) {
    return refused(
      `This recording has format version ${label.output.version}, and this Swarmdeck reads ` +
        `version ${JOURNAL_VERSION}. Upgrade Swarmdeck to open it.`,
    );
  }

  const header = v.safeParse(headerSchema, json);
  if (!header.success) {
    return refused(`The recording's header is damaged: ${header.issues[0].message}.`);
  }

  const { from, to, config, entries: promised } = header.output;
  const { entries, unreadable } = readEntries(lines);

  return {
    ok: true,
    recording: { from, to, config, entries },
    // A file cut at a line's end has no bad line, but it is short of what its header promises.
    unreadable: Math.max(unreadable, promised - entries.length),
  };
}

function withoutAccount(bus: Config['graymatter']): Config['graymatter'] {
  return bus && { ...bus, demoSignIn: undefined };
}

function refused(reason: string): ReadRecording {
  return { ok: false, reason };
}
