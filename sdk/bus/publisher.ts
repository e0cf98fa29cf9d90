import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import type { Fields } from '../../src/protocol/json.ts';
import type { Api } from '../api.ts';

export interface Outgoing extends Fields {
  /** Less its `swarm.` */
  type: string;
  correlationId: string;
  payload: Fields;
}

/** Long enough for a restart or an upgrade of the server. */
const DELIVER_WITHIN_MS = 10 * 60_000;

/** Sends one agent's events in order. The server stores an id once, so each can be sent again. */
export class Publisher {
  readonly #api: Api;
  readonly #source: Fields;
  readonly #stopped = new AbortController();
  #last: Promise<unknown> = Promise.resolve();

  constructor(api: Api, source: Fields) {
    this.#api = api;
    this.#source = source;
  }

  /** Resolves once the event is stored. */
  async publish({ type, ...outgoing }: Outgoing): Promise<void> {
    const until = Date.now() + DELIVER_WITHIN_MS;
    const { signal } = this.#stopped;

    const body = {
      protocol: 'graymatter.swarm',
      version: '0.1',
      eventId: randomUUID(),
      type: `swarm.${type}`,
      timestamp: new Date().toISOString(),
      source: this.#source,
      ...outgoing,
    };

    const sent = this.#last.then(() =>
      this.#api.persist(
        { method: 'POST', path: 'v1/events', body, reply: v.unknown(), signal },
        { until },
      ),
    );

    this.#last = sent.catch(() => {});
    await sent;
  }

  /** Gives up on what has not been sent. */
  stop(): void {
    this.#stopped.abort();
  }
}
