import { setMaxListeners } from 'node:events';
import * as v from 'valibot';
import { Api } from '../../../sdk/api.ts';
import type { Presence } from '../../../sdk/bus/presence.ts';

/** The built-in bus that the demo plays on, and an agent token for it. */
export interface BusAddress {
  url: string;
  token: string;
}

/** What the demo's agents share: the SDK's client, and one order for all that they say. */
export class BusClient {
  readonly api: Api;
  readonly #closing = new AbortController();
  readonly #present: Presence[] = [];
  #last: Promise<unknown> = Promise.resolve();

  private constructor(api: Api) {
    this.api = api;

    // Each agent and each call listens to it.
    setMaxListeners(0, this.signal);
  }

  static async open(address: BusAddress): Promise<BusClient> {
    return new BusClient(await Api.open({ ...address, env: {} }));
  }

  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  /** A GET, or a POST if there is a body. */
  call(path: string, body?: object): Promise<unknown> {
    const { api, signal } = this;
    return api.call({ method: body ? 'POST' : 'GET', path, body, reply: v.unknown(), signal });
  }

  /** Sends a whole message of either generation, with the time that its story gave it. */
  publish<Message extends object>(message: Message): Message {
    this.#last = this.#last.then(() => this.call('v1/events', message)).catch(this.onError);
    return message;
  }

  keep(presence: Presence): void {
    this.#present.push(presence);
  }

  readonly onError = (error: unknown): void => {
    if (!this.signal.aborted) console.error('A scripted agent of the demo failed:', error);
  };

  /** The bus ends with the demo, so nobody says goodbye. */
  async close(): Promise<void> {
    this.#closing.abort();

    for (const presence of this.#present) {
      presence.publisher.stop();
      await presence.leave();
    }
  }
}
