import { type Fields, parseJson, stringifyJson } from '../../../protocol/json.ts';
import { isFarAhead } from '../../../protocol/time.ts';
import type { BusEvent, GraphInput, RosterInput } from '../input.ts';
import { toEvent } from './event.ts';
import { Unreadable } from './refusal.ts';
import { needsScrubbing, scrub } from './scrub.ts';
import { readMessage } from './shapes.ts';

export const MAX_FRAME_BYTES = 1024 * 1024;

/** Only a long frame can nest deeply enough to trouble a reader, and scrubbing checks the depth. */
const SHALLOW_LENGTH = 4096;

export type Decoded =
  BusEvent | RosterInput | GraphInput | { kind: 'ignored' } | { kind: 'refused'; reason: string };

/** Turns the body of a STOMP frame into an input with no secrets in it. Never throws. */
export function decodeFrame(body: string, arrivedAt: number): Decoded {
  return isTooLarge(body) ? { kind: 'refused', reason: 'too-large' } : decode(body, arrivedAt);
}

/** The same for a REST reply, where a large swarm's roster outgrows any frame. */
export function decode(body: string, arrivedAt: number): Decoded {
  try {
    return read(body, arrivedAt);
  } catch (error) {
    if (error instanceof Unreadable) return { kind: 'refused', reason: error.message };
    if (error instanceof RangeError) return { kind: 'refused', reason: 'too-deep' };
    throw error;
  }
}

/** The event in a frame that has been decoded already, with its secrets. It must never be stored. */
export function decodeUnmasked(
  body: string,
  arrivedAt: number,
): { event: BusEvent; message: Fields } | undefined {
  const raw = readMessage(parseFrame(body));
  if (raw === null || 'kind' in raw) return undefined;

  return { event: toEvent(raw, raw, body, arrivedAt), message: raw.message };
}

/** Programs on Windows put a byte order mark before their JSON. */
function parseFrame(body: string): unknown {
  return parseJson(body.replace(/^\uFEFF/, ''));
}

function read(body: string, arrivedAt: number): Decoded {
  const frame = parseFrame(body);
  if (frame === undefined) throw new Unreadable('bad-json');

  const raw = readMessage(frame);
  if (raw === null) return { kind: 'ignored' };

  // Reading the scrubbed frame afresh means that no field can be forgotten by the masking.
  const clean = body.length > SHALLOW_LENGTH || needsScrubbing(body) ? scrub(frame) : frame;
  const reading = clean === frame ? raw : readMessage(clean);

  if (reading === null) return { kind: 'ignored' };
  if ('kind' in reading)
    return reading.kind === 'roster' ? believable(reading, arrivedAt) : reading;
  if ('kind' in raw) throw new Unreadable('unknown-shape');

  return toEvent(reading, raw, clean === frame ? body : stringifyJson(clean), arrivedAt);
}

/** A sighting dated far ahead would keep its agent online long after it had gone. */
function believable(roster: RosterInput, arrivedAt: number): RosterInput {
  const agents = roster.agents.map((agent) =>
    agent.at !== null && isFarAhead(agent.at, arrivedAt) ? { ...agent, at: arrivedAt } : agent,
  );

  return { ...roster, agents };
}

function isTooLarge(body: string): boolean {
  // A UTF-16 unit takes three bytes at most, so short frames need not be encoded to know.
  if (body.length * 3 <= MAX_FRAME_BYTES) return false;

  return body.length > MAX_FRAME_BYTES || new TextEncoder().encode(body).length > MAX_FRAME_BYTES;
}
