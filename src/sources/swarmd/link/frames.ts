import { createParser } from 'eventsource-parser';
import * as v from 'valibot';
import { parseJson } from '../../../protocol/json.ts';
import { MAX_JSON_DEPTH, maskJson } from '../../../protocol/mask/index.ts';
import { eventSchema, type SessionEvent } from '../../../sessions/event.ts';

/** Tool input and output are not on the stream, so real frames are a few hundred characters. */
export const MAX_FRAME_LENGTH = 4_000_000;

export type Frame =
  | { kind: 'ping' }
  | { kind: 'event'; event: SessionEvent }
  /** `seq` is from the frame's id, so that an event we cannot read is not taken for a hole. */
  | { kind: 'unreadable'; reason: string; seq: number | null }
  /** Nothing more can be read from this connection. */
  | { kind: 'oversized' };

/** Yields the frames that each chunk completes, which may be none. */
export async function* readFrames(body: ReadableStream<Uint8Array>): AsyncGenerator<Frame[]> {
  const decoder = new TextDecoder();
  const reader = body.getReader();
  let frames: Frame[] = [];

  const parser = createParser({
    maxBufferSize: MAX_FRAME_LENGTH,
    onEvent: ({ data, id }) => frames.push(decodeFrame(data, id)),
    onError: ({ type }) =>
      type === 'max-buffer-size-exceeded' && frames.push({ kind: 'oversized' }),
  });

  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(decoder.decode(chunk.value, { stream: true }));

    yield frames;
    frames = [];
  }
}

function decodeFrame(data: string, id: string | undefined): Frame {
  // Told by its empty data and not its name, since anyone may post an event of type "ping".
  if (data === '') return { kind: 'ping' };

  const seq = id !== undefined && /^\d{1,15}$/.test(id) ? Number(id) : null;

  const json = parseJson(data);
  if (json === undefined) return { kind: 'unreadable', seq, reason: 'An event is not JSON' };

  try {
    const parsed = v.safeParse(eventSchema, maskJson(json));
    if (parsed.success) return { kind: 'event', event: parsed.output };

    return { kind: 'unreadable', seq, reason: 'An event lacks its number or its type' };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;

    return {
      kind: 'unreadable',
      seq,
      reason: `An event is nested more than ${MAX_JSON_DEPTH} deep`,
    };
  }
}
