import type { ServerResponse } from 'node:http';
import { FaultyStream, type StreamFaults } from '../support/streamFaults.ts';
import type { Database } from './database.ts';
import { slim } from './eventLog.ts';
import type { DaemonEvent } from './wire.ts';

const DEFAULT_TAIL = 200;
const PING_MS = 15_000;
const PING = 'event: ping\ndata: \n\n';

function frameOf(event: DaemonEvent): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\nid: ${event.seq}\n\n`;
}

/** The server-sent event stream. Like the real one, it ignores filters and `Last-Event-ID`. */
export class EventStream {
  readonly #db: Database;
  readonly #faults: StreamFaults;
  readonly #replayCap: number;
  #isBuffered = false;

  constructor(db: Database, faults: StreamFaults, replayCap: number) {
    this.#db = db;
    this.#faults = faults;
    this.#replayCap = replayCap;
  }

  open(response: ServerResponse, query: URLSearchParams): void {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    response.flushHeaders();

    const outlet = new FaultyStream(
      (text) => response.write(text),
      () => response.destroy(),
    );
    if (this.#isBuffered) outlet.hold();

    // The first ping is what marks the end of the replay.
    outlet.write(this.#replay(query) + PING);
    this.#faults.outlets.add(outlet);

    const pings = setInterval(() => outlet.write(PING), PING_MS);
    response.on('close', () => {
      clearInterval(pings);
      this.#faults.outlets.delete(outlet);
    });
  }

  broadcast(event: DaemonEvent): void {
    const outlets = [...this.#faults.outlets];
    const frame = frameOf(slim(event));

    this.#faults.carry(() => {
      for (const outlet of outlets) outlet.write(frame);
    });
  }

  /** Acts as a proxy that passes a stream's headers on and then keeps its body back. */
  setBuffered(isBuffered: boolean): void {
    this.#isBuffered = isBuffered;

    for (const outlet of this.#faults.outlets) {
      if (isBuffered) outlet.hold();
      else outlet.release();
    }
  }

  #replay(query: URLSearchParams): string {
    const asked = Number(query.get('since'));
    const since = asked > 0 ? asked : this.#db.seq - DEFAULT_TAIL;

    return this.#db.events
      .filter((event) => event.seq > since)
      .slice(0, this.#replayCap)
      .map((event) => frameOf(query.get('full') === '1' ? event : slim(event)))
      .join('');
  }
}
