import { type Frame, type Header, headerOf } from '../../../src/protocol/stomp.ts';
import type { Peer } from './peer.ts';

const FASTEST_MS = 1000;
const SLOWEST_MS = 3_600_000;
const SILENT_BEATS = 3;

/** The client chooses the pace, down to one a second. */
export const HEARTBEAT_HEADER: Header = ['heart-beat', `${FASTEST_MS},${FASTEST_MS}`];

/** Sends the heart-beats that a client asked for, and cuts it off when its own stop. */
export class Heartbeats {
  /** Real agents offer heart-beats and then send none, so only one that has begun is held to it. */
  #hasBegun = false;
  #silentBeats = 0;

  /** `isDeaf` is true while we are not reading the socket. */
  constructor(connect: Frame, peer: Peer, isDeaf: () => boolean) {
    const [sends = 0, wants = 0] = headerOf(connect, 'heart-beat')?.split(',').map(Number) ?? [];

    function every(askedMs: number, action: () => void): void {
      if (!(askedMs > 0) || peer.closed.aborted) return;

      const timer = setInterval(action, Math.min(Math.max(askedMs, FASTEST_MS), SLOWEST_MS));
      peer.closed.addEventListener('abort', () => clearInterval(timer));
    }

    every(wants, () => peer.write('\n'));

    every(sends, () => {
      if (this.#hasBegun && !isDeaf() && ++this.#silentBeats > SILENT_BEATS)
        peer.refuse('Your heart-beats stopped.');
    });
  }

  heard(isHeartbeat: boolean): void {
    this.#hasBegun ||= isHeartbeat;
    this.#silentBeats = 0;
  }
}
