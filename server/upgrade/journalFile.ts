import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { decodeFrame } from '../../src/sources/graymatter/decode/frame.ts';
import type { BusEvent } from '../../src/sources/graymatter/input.ts';

/* Version 1 of `journal-<hash>.jsonl`: a header, then the bus events of each thread with a request. */

const headerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    format: v.literal('swarmdeck-watch'),
    version: v.number(),
    backend: v.optional(v.string()),
  }),
);

const entrySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    at: v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15)),
    input: v.object({
      original: v.string(),
      request: v.optional(v.object({ ask: v.optional(v.object({ digest: v.string() })) })),
    }),
  }),
);

export interface OldEvent {
  /** Decoded and masked afresh. */
  input: BusEvent;
  at: number;
  /** An unsalted digest of the request with its secrets. It must not be stored. */
  oldDigest: string | undefined;
}

export interface OldJournal {
  bus: string;
  /** The time at which the server's clock was held, if it was. */
  heldAt: number | undefined;
  events: OldEvent[];
  unreadable: number;
}

/** `ownBus` is tried for a file whose header is torn. Throws if the file must be left alone. */
export function readJournal(name: string, lines: string[], ownBus: string | undefined): OldJournal {
  const header = v.safeParse(headerSchema, lines[0]);
  if (header.success && header.output.version > 1) throw new Error('a newer Swarmdeck wrote it');

  const read = lines.slice(header.success ? 1 : 0).map(readEvent);
  const events = read.filter((event) => event !== undefined);
  const bus = header.success ? header.output.backend : ownBus;

  const isNamed = (heldAt: number | undefined): boolean => name === fileNameOf(bus, heldAt);
  const heldAt = isNamed(events[0]?.at) ? events[0]?.at : undefined;

  if (bus === undefined || !(header.success || isNamed(heldAt))) {
    throw new Error('it does not say which bus it is from');
  }

  return { bus, heldAt, events, unreadable: read.length - events.length };
}

function readEvent(line: string): OldEvent | undefined {
  const entry = v.safeParse(entrySchema, line);
  if (!entry.success) return undefined;

  const { at, input: old } = entry.output;
  const input = decodeFrame(old.original, at);

  return input.kind === 'event' ? { input, at, oldDigest: old.request?.ask?.digest } : undefined;
}

function fileNameOf(bus: string | undefined, heldAt: number | undefined): string {
  const digest = createHash('sha256')
    .update(`${bus} ${heldAt ?? ''}`)
    .digest('hex');
  return `journal-${digest.slice(0, 12)}.jsonl`;
}
