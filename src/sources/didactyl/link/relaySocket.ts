import type { Filter } from 'nostr-tools/filter';
import type { Socket } from '../../../model/source.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { type Frame, MAX_FRAME_CHARACTERS, parseFrame } from './frames.ts';
import { parseEvent, REJECTIONS } from './verify.ts';

/** How long a relay may stay silent about a query or a publish. */
export const REPLY_WITHIN_MS = 10_000;

const MAX_REASON_LENGTH = 200;

/** The most events that any query here asks for. A relay that sends more is not paged further. */
export const LARGEST_PAGE = 5000;

/** Uses a relay's prefix for a temporary fault, so that a timeout is retried in the same way. */
const NO_ANSWER = 'error: no answer from the relay';

export interface RelaySocketListener {
  heard(): void;
  event(event: NostrEvent): void;
  unreadable(reason: string): void;
  /** The relay ended a standing subscription. */
  dropped(subscription: string, reason: string): void;
}

interface Exchange {
  events: NostrEvent[];
  /** Restarts the timeout, so that a slow page is not given up while its events still arrive. */
  progress(): void;
  finish(error?: string): void;
}

/** NIP-01 over one open socket. */
export class RelaySocket {
  /** The relay's newest NIP-42 challenge. */
  challenge: string | null = null;
  readonly #socket: Socket;
  readonly #listener: RelaySocketListener;
  /** Queries by subscription id, and publishes by event id. */
  readonly #exchanges = new Map<string, Exchange>();
  #queries = 0;
  #ended = false;

  constructor(socket: Socket, listener: RelaySocketListener) {
    this.#socket = socket;
    this.#listener = listener;
    socket.addEventListener('message', ({ data }) => this.#receive(data));
  }

  /** Reusing an id replaces that subscription. */
  subscribe(id: string, filters: Filter[]): void {
    this.#send(['REQ', id, ...filters]);
  }

  unsubscribe(id: string): void {
    this.#send(['CLOSE', id]);
  }

  /** The well-formed events of one stored page. Each has gone to the listener too, unverified. */
  async query(filter: Filter): Promise<NostrEvent[]> {
    const id = `q${this.#queries++}`;

    try {
      return await this.#exchange(id, ['REQ', id, filter]);
    } finally {
      this.unsubscribe(id);
    }
  }

  /** Resolves when the relay accepts the event. */
  async send(verb: 'EVENT' | 'AUTH', event: NostrEvent): Promise<void> {
    await this.#exchange(event.id, [verb, event]);
  }

  end(): void {
    this.#ended = true;
    for (const exchange of this.#exchanges.values()) exchange.finish(NO_ANSWER);
  }

  #send(frame: unknown[]): void {
    if (!this.#ended) this.#socket.send(JSON.stringify(frame));
  }

  #exchange(key: string, frame: unknown[]): Promise<NostrEvent[]> {
    if (this.#ended) return Promise.reject(new Error(NO_ANSWER));
    this.#exchanges.get(key)?.finish(NO_ANSWER);

    return new Promise((resolve, reject) => {
      let timer: ReturnType<typeof setTimeout> | undefined;

      const exchange: Exchange = {
        events: [],
        progress: () => {
          clearTimeout(timer);
          timer = setTimeout(() => exchange.finish(NO_ANSWER), REPLY_WITHIN_MS);
        },
        finish: (error) => {
          clearTimeout(timer);
          this.#exchanges.delete(key);
          if (error === undefined) resolve(exchange.events);
          else reject(new Error(error));
        },
      };

      this.#exchanges.set(key, exchange);
      exchange.progress();
      this.#send(frame);
    });
  }

  #receive(data: unknown): void {
    if (this.#ended) return;
    this.#listener.heard();

    if (typeof data === 'string' && data.length > MAX_FRAME_CHARACTERS) {
      this.#listener.unreadable(`A frame was longer than ${MAX_FRAME_CHARACTERS} characters`);
      return;
    }

    const frame = parseFrame(data);
    if (frame) this.#handle(frame);
  }

  #handle(frame: Frame): void {
    const exchange = this.#exchanges.get(frame[1]);

    switch (frame[0]) {
      case 'EVENT':
        this.#take(frame[2], exchange);
        break;
      case 'EOSE':
        exchange?.finish();
        break;
      case 'OK':
        exchange?.finish(
          frame[2] || frame[3].startsWith('duplicate:') ? undefined : tidy(frame[3]),
        );
        break;
      case 'CLOSED':
        if (exchange) exchange.finish(tidy(frame[2]));
        else this.#listener.dropped(frame[1], tidy(frame[2]));
        break;
      case 'AUTH':
        this.challenge = frame[1];
        break;
    }
  }

  #take(raw: unknown, exchange: Exchange | undefined): void {
    const event = parseEvent(raw);
    if (!event) {
      this.#listener.unreadable(REJECTIONS.malformed);
      return;
    }

    if (exchange && exchange.events.length < LARGEST_PAGE) {
      exchange.events.push(event);
      exchange.progress();
    }
    this.#listener.event(event);
  }
}

/** A relay's words are shown and stored, so they are masked and kept short. */
function tidy(reason: string): string {
  return maskText(reason).slice(0, MAX_REASON_LENGTH);
}
