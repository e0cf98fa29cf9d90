import { getEventHash } from 'nostr-tools/pure';
import * as v from 'valibot';
import { WebSocket } from 'ws';
import type { NostrEvent } from '../identity.ts';
import { type Filter, RelayFrame } from '../wire.ts';

const RECONNECT_MS = 200;
const REPLY_TIMEOUT_MS = 5000;
const LIVE = 'live';

interface Exchange {
  events: NostrEvent[];
  finish(error?: Error): void;
}

/** A scripted agent's connection: one standing subscription, one-off queries, and publishing. */
export class RelayClient {
  readonly url: string;
  readonly #filters: Filter[];
  readonly #onEvent: (event: NostrEvent) => void;
  /** Awaiting `EOSE` by subscription id, or `OK` by event id. */
  readonly #exchanges = new Map<string, Exchange>();
  #socket: WebSocket | undefined;
  #retry: NodeJS.Timeout | undefined;
  #queries = 0;

  constructor(url: string, filters: Filter[], onEvent: (event: NostrEvent) => void) {
    this.url = url;
    this.#filters = filters;
    this.#onEvent = onEvent;
  }

  /** Resolves once subscribed, and keeps reconnecting until `close`. */
  open(): Promise<void> {
    return new Promise((resolve) => this.#connect(resolve));
  }

  close(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    clearTimeout(this.#retry);
    socket?.terminate();
  }

  async publish(event: NostrEvent): Promise<void> {
    await this.#exchange(event.id, ['EVENT', event]);
  }

  async query(filter: Filter): Promise<NostrEvent[]> {
    const id = `query-${this.#queries++}`;
    const events = await this.#exchange(id, ['REQ', id, filter]);

    this.#socket?.send(JSON.stringify(['CLOSE', id]));
    return events;
  }

  #connect(onSubscribed: () => void): void {
    const socket = new WebSocket(this.url);
    this.#socket = socket;

    socket.on('open', () =>
      socket.send(JSON.stringify(['REQ', LIVE, ...this.#filters]), onSubscribed),
    );
    socket.on('message', (data) => this.#receive(data.toString()));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      for (const exchange of this.#exchanges.values()) exchange.finish(new Error('disconnected'));
      if (this.#socket !== socket) return;
      this.#retry = setTimeout(() => this.#connect(onSubscribed), RECONNECT_MS);
    });
  }

  #exchange(key: string, frame: unknown[]): Promise<NostrEvent[]> {
    const socket = this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(new Error('disconnected'));

    return new Promise((resolve, reject) => {
      const events: NostrEvent[] = [];
      const timeout = setTimeout(() => finish(new Error('no reply')), REPLY_TIMEOUT_MS);

      const finish = (error?: Error): void => {
        clearTimeout(timeout);
        this.#exchanges.delete(key);
        if (error) reject(error);
        else resolve(events);
      };

      this.#exchanges.set(key, { events, finish });
      socket.send(JSON.stringify(frame));
    });
  }

  #receive(text: string): void {
    const parsed = v.safeParse(RelayFrame, text);
    if (!parsed.success) return;

    const frame = parsed.output;
    const exchange = this.#exchanges.get(frame[1]);

    if (frame[0] === 'EOSE') exchange?.finish();
    else if (frame[0] === 'CLOSED') exchange?.finish(new Error(frame[2]));
    else if (frame[0] === 'OK') exchange?.finish(frame[2] ? undefined : new Error(frame[3]));
    else if (getEventHash(frame[2]) !== frame[2].id) return;
    else if (frame[1] === LIVE) this.#onEvent(frame[2]);
    else exchange?.events.push(frame[2]);
  }
}
