import type { SessionEvent } from '../../../sessions/event.ts';
import { type DaemonClient, route } from '../rest/client.ts';
import type { DaemonContext } from './context.ts';
import { type Frame, MAX_FRAME_LENGTH, readFrames } from './frames.ts';
import type { Position } from './position.ts';

/** The daemon ends a replay after this many events, and goes on as if that were all. */
export const REPLAY_LIMIT = 5_000;

export type StreamEnd = 'cut' | 'new-database';

export interface StreamListener {
  /** Some bytes arrived, whether or not they complete a frame. */
  onBytes(): void;
  /** The replay is complete, and what follows is live. */
  onCaughtUp(): void;
  onLiveEvent(event: SessionEvent): void;
}

/** Reads the event stream in order, opening it again as often as it takes to miss nothing. */
export class Stream {
  readonly #context: DaemonContext;
  readonly #position: Position;
  readonly #listener: StreamListener;
  /** How many events this opening has replayed, or null once it is live. */
  #replayed: number | null = 0;
  /** Where a live event last failed to follow on. The same hole is not asked for twice. */
  #holeAfter: number | null = null;

  constructor(context: DaemonContext, position: Position, listener: StreamListener) {
    this.#context = context;
    this.#position = position;
    this.#listener = listener;
  }

  async follow(client: DaemonClient, signal: AbortSignal): Promise<StreamEnd> {
    for (;;) {
      const opening = new AbortController();

      try {
        const end = await this.#read(client, AbortSignal.any([signal, opening.signal]));
        if (end !== 'reopen') return end;
      } finally {
        opening.abort();
      }
    }
  }

  async #read(client: DaemonClient, signal: AbortSignal): Promise<StreamEnd | 'reopen'> {
    const path = route(['events'], { since: this.#position.since });
    const { body } = await client.open(path, { signal, headers: { accept: 'text/event-stream' } });
    if (body === null) return 'cut';

    const chunks = readFrames(body);
    this.#replayed = 0;

    for (;;) {
      // On shutdown the daemon simply drops the socket, which reads as an error.
      const chunk = await chunks.next().catch(() => null);
      if (chunk === null || chunk.done || signal.aborted) return 'cut';

      for (const frame of chunk.value) {
        const end = this.#take(frame);
        if (end) return end;
      }

      this.#listener.onBytes();
    }
  }

  #take(frame: Frame): StreamEnd | 'reopen' | null {
    if (frame.kind === 'ping') return this.#takePing();
    if (this.#replayed !== null) this.#replayed += 1;

    switch (frame.kind) {
      case 'event':
        return this.#takeEvent(frame.event);
      case 'unreadable':
        this.#context.refuse(frame.reason);
        if (frame.seq === this.#position.seq + 1) this.#position.skipTo(frame.seq);

        return null;
      case 'oversized':
        this.#context.refuse(
          `An event is over ${MAX_FRAME_LENGTH.toLocaleString('en')} characters`,
        );
        this.#position.skipTo(this.#position.seq + 1);

        return 'reopen';
    }
  }

  /** The first ping ends the replay. The rest are keep-alives. */
  #takePing(): 'reopen' | null {
    if (this.#replayed === null) return null;
    if (this.#replayed >= REPLAY_LIMIT) return 'reopen';

    this.#replayed = null;
    this.#listener.onCaughtUp();

    return null;
  }

  #takeEvent(event: SessionEvent): StreamEnd | 'reopen' | null {
    const { seq } = this.#position;
    const live = this.#replayed === null;

    if (event.seq <= seq) return live && this.#position.isRenumbered(event) ? 'new-database' : null;

    // An event stored between the replay and the subscription is sent by neither.
    if (live && event.seq > seq + 1 && this.#holeAfter !== seq) {
      this.#holeAfter = seq;
      return 'reopen';
    }

    this.#position.take(event);
    if (live) this.#listener.onLiveEvent(event);

    return null;
  }
}
