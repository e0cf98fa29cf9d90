import { EventEmitter, once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { WebSocketServer } from 'ws';
import type { NostrEvent } from '../identity.ts';
import type { Filter } from '../wire.ts';
import { Connection } from './connection.ts';
import { RelayFaults } from './faults.ts';
import { EventStore } from './store.ts';

const HOST = '127.0.0.1';
const MAX_FRAME_BYTES = 2 * 1024 * 1024;

export interface RelayOptions {
  faults?: Partial<RelayFaults>;
}

/** A Nostr relay in memory, on loopback. It emits `event` for each event that is new to it. */
export class MockRelay extends EventEmitter<{ event: [NostrEvent] }> {
  readonly faults: RelayFaults;
  readonly store = new EventStore();
  readonly #connections = new Set<Connection>();
  readonly #server = createServer((_request, response) => describeRelay(response));
  #port = 0;

  constructor({ faults }: RelayOptions = {}) {
    super();
    this.faults = { ...new RelayFaults(), ...faults };

    const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
    this.#server.on('upgrade', (request, stream, head) => {
      sockets.handleUpgrade(request, stream, head, (socket) => {
        const connection = new Connection(socket, this);
        this.#connections.add(connection);
        socket.on('close', () => this.#connections.delete(connection));
      });
    });
  }

  get url(): string {
    return `ws://${HOST}:${this.#port}`;
  }

  get connectionCount(): number {
    return this.#connections.size;
  }

  /** Starts listening. After `stop` it comes back on the same port, with the same events. */
  async start(): Promise<void> {
    await once(this.#server.listen(this.#port, HOST), 'listening');

    const address = this.#server.address();
    if (address && typeof address === 'object') this.#port = address.port;
  }

  async stop(): Promise<void> {
    if (!this.#server.listening) return;

    const closed = once(this.#server.close(), 'close');
    this.#server.closeAllConnections();
    for (const connection of this.#connections) connection.drop();
    await closed;
  }

  close(): Promise<void> {
    return this.stop();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Takes an event with no checks, as if it had been published. Works while stopped, too. */
  add(event: NostrEvent): boolean {
    if (!this.store.add(event)) return false;

    const deliver = (): void => {
      for (const connection of this.#connections) connection.offer(event);
    };
    if (this.faults.delayMs > 0) setTimeout(deliver, this.faults.delayMs).unref();
    else deliver();

    this.emit('event', event);
    return true;
  }

  /** What the relay holds, newest first. */
  events(filter: Filter = {}): NostrEvent[] {
    return this.store.query(filter);
  }

  /** Writes one frame of any text to every client. */
  broadcast(text: string): void {
    for (const connection of this.#connections) connection.sendText(text);
  }
}

/** NIP-11. It leaves out the result cap, as many real relays do. */
function describeRelay(response: ServerResponse): void {
  response.writeHead(200, {
    'content-type': 'application/nostr+json',
    'access-control-allow-origin': '*',
  });
  response.end(JSON.stringify({ name: 'Swarmdeck demo relay', supported_nips: [1, 11, 42] }));
}

export async function startRelay(options?: RelayOptions): Promise<MockRelay> {
  const relay = new MockRelay(options);
  await relay.start();
  return relay;
}
