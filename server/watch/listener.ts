import { WebSocket } from 'ws';
import { type Board, createTables } from '../../src/model/board.ts';
import type { Config } from '../../src/model/config.ts';
import { CONNECTING, type LinkStatus } from '../../src/model/link.ts';
import type {
  Connection,
  Credential,
  OpenSource,
  Socket,
  Source,
  SourceHost,
} from '../../src/model/source.ts';

/** Our own proxy. Through it a listener gets the page's routes and failover, and cannot write. */
export interface ProxyEndpoint {
  baseUrl: string;
  readOnlyKey: string | undefined;
}

export interface ListenerOptions {
  credential: Credential | null;
  onInput?(input: unknown, arrivedAt: number): void;
  onStatus?(status: LinkStatus): void;
  /** The board has just been brought up to date. */
  onPublished?(): void;
}

/** How long inputs gather before they are published. A SIGKILL can lose no more than this. */
const BATCH_MS = 20;

/** Deadlines pass with no input to announce them. */
const TICK_MS = 1000;

/** Ticks this far apart mean that the machine slept, and its sockets may have died unnoticed. */
const SLEPT_MS = 15_000;

/** Runs one of the page's sources in the server, where nobody is looking. */
export class Listener {
  readonly board: Board;
  readonly source: OpenSource;
  readonly #config: Config;
  #connection: Connection | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #tickedAt = Date.now();
  #heardAt = Date.now();
  #publish: () => void = () => {};

  constructor(source: Source, config: Config) {
    this.#config = config;
    this.board = { ...createTables(), activity: { add: () => {} }, evicted: () => {} };
    this.source = source.open(config, this.board);
  }

  now(): number {
    return this.#config.now ?? Date.now();
  }

  connect({ baseUrl, readOnlyKey }: ProxyEndpoint, hearing: ListenerOptions): void {
    const status = { ...CONNECTING };
    let batch: NodeJS.Timeout | undefined;

    this.#publish = () => {
      clearTimeout(batch);
      batch = undefined;

      this.source.publish(this.now());
      hearing.onPublished?.();
    };

    function withKey(address: string): string {
      const url = new URL(address, baseUrl);
      if (readOnlyKey) url.searchParams.set('key', readOnlyKey);
      return url.href;
    }

    const host: SourceHost = {
      config: this.#config,
      baseUrl,
      fetch: (url, init) => fetch(withKey(url), init),
      openSocket: (url, protocols) => openSocket(withKey(url), protocols),
      credential: hearing.credential,
      now: () => this.now(),
      restoredUntil: null,
      report: (change) => hearing.onStatus?.(Object.assign(status, change)),
      heard: () => {
        this.#heardAt = Date.now();
      },
      refuse: () => {},
      gap: () => {},
      attended: () => false,
    };

    this.#connection = this.source.connect(host, (input, arrivedAt) => {
      hearing.onInput?.(input, arrivedAt);
      batch ??= setTimeout(this.#publish, BATCH_MS);
    });

    this.#tickedAt = Date.now();
    this.#ticker = setInterval(() => {
      this.wakeIfSlept();
      this.#publish();
    }, TICK_MS);
  }

  /** How long it is since any sign of life came from the backend. */
  get silentMs(): number {
    return Date.now() - this.#heardAt;
  }

  /** Timers stop while a machine sleeps, but the wall clock does not. */
  wakeIfSlept(): void {
    if (Date.now() - this.#tickedAt > SLEPT_MS) this.wake();
    this.#tickedAt = Date.now();
  }

  /** Dials now, instead of when the next retry is due. */
  wake(): void {
    this.#connection?.wake();
  }

  /** Takes in what has arrived without waiting for the rest of its batch. */
  flush(): void {
    this.#publish();
  }

  close(): void {
    this.#connection?.close();
    clearInterval(this.#ticker);
    this.#publish();
  }
}

function openSocket(url: string, protocols: string[] | undefined): Socket {
  const socket = new WebSocket(url, protocols);

  // In Node an error that nobody hears ends the process. The close that follows tells the source.
  socket.on('error', () => {});

  return socket;
}
