import { AbstractRelay } from 'nostr-tools/abstract-relay';
import { getEventHash } from 'nostr-tools/pure';
import { WebSocket } from 'ws';
import type { NostrEvent } from '../identity.ts';
import type { Filter } from '../wire.ts';

const RECONNECT_MS = 200;

/** Shorter than the library's own wait, after which it takes silence for the end of the results. */
const REPLY_TIMEOUT_MS = 4000;

/** A scripted agent's connection: one standing subscription, one-off queries, and publishing. */
export class RelayClient {
  readonly url: string;
  #relay: AbstractRelay | undefined;

  constructor(url: string) {
    this.url = url;
  }

  /** Reconnects until `close`. The library's own reconnect would skip notes with older dates. */
  async open(filters: Filter[], onevent: (event: NostrEvent) => void): Promise<void> {
    const relay = new AbstractRelay(this.url, {
      // Node 20 has no WebSocket of its own. That of `ws` has all that the library uses.
      websocketImplementation: WebSocket as unknown as typeof globalThis.WebSocket,
      // Checking signatures is slow, and the stand-in relay's forgeries keep the real id.
      verifyEvent: (event) => getEventHash(event) === event.id,
    });

    this.#relay = relay;
    relay.onclose = () => {
      const reopen = (): unknown => this.#relay === relay && this.open(filters, onevent);
      setTimeout(reopen, RECONNECT_MS).unref();
    };

    await relay.connect().catch(() => {});
    if (this.#relay !== relay) relay.close();
    else if (relay.connected) relay.subscribe(filters, { onevent });
  }

  close(): void {
    // One that is still connecting is closed by `open`: `ws` throws if its handshake is cut short.
    if (this.#relay?.connected) this.#relay.close();
    this.#relay = undefined;
  }

  async publish(event: NostrEvent): Promise<void> {
    await this.#connected().publish(event);
  }

  query(filter: Filter): Promise<NostrEvent[]> {
    return new Promise((resolve, reject) => {
      const events: NostrEvent[] = [];

      const subscription = this.#connected().subscribe([filter], {
        abort: AbortSignal.timeout(REPLY_TIMEOUT_MS),
        onevent: (event) => events.push(event),
        onclose: reject,
        oneose() {
          resolve(events);
          subscription.close();
        },
      });
    });
  }

  #connected(): AbstractRelay {
    if (!this.#relay?.connected) throw new Error('The relay is not connected.');
    return this.#relay;
  }
}
