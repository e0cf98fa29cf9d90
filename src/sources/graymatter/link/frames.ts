import { exactTextOf, type Frame, type FrameError, textOf } from '../../../protocol/stomp.ts';
import { decodeFrame } from '../decode/frame.ts';
import { unreadableRequest } from '../decode/unreadable.ts';
import type { BusEvent, GraphInput, RosterInput, UnreadableRequest } from '../input.ts';

/** What came of one frame. A request that was refused still gives an input, for its notice. */
export interface Reading {
  body: string;
  input?: BusEvent | RosterInput | GraphInput | UnreadableRequest | undefined;
  refused?: string;
}

export function readFrame(frame: Frame | FrameError, arrivedAt: number): Reading {
  if ('error' in frame) return { body: '', refused: 'bad-frame' };

  const body = exactTextOf(frame);
  return body === undefined ? refuse(textOf(frame), 'bad-encoding') : readBody(body, arrivedAt);
}

export function readBody(body: string, arrivedAt: number): Reading {
  const decoded = decodeFrame(body, arrivedAt);

  if (decoded.kind === 'refused') return refuse(body, decoded.reason);
  return decoded.kind === 'ignored' ? { body } : { body, input: decoded };
}

function refuse(body: string, reason: string): Reading {
  return { body, refused: reason, input: unreadableRequest(body, reason) };
}
