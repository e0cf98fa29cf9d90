import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../apiError.ts';
import type { Write } from '../../db/database.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { eventIn, type Incoming } from './entry.ts';
import { eraseEventsOf } from './erase.ts';
import { type Added, findLog, findOrCreateLog, insertEntries, type LogState } from './insert.ts';
import { LogReader } from './reader.ts';
import { applyRules } from './rules.ts';
import { LogTail } from './tail.ts';

/** Runs in the transaction that stores these entries. */
export type StoreHook = (write: Write, added: Added[]) => Promise<void>;

interface Waiting {
  entries: Incoming[];
  size: number;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Sizes are in characters of the frames. One commit takes no more, unless a single call has more.
 * A request takes a dozen statements of its own, and votes wait for the commit.
 */
const MAX_GROUP = { entries: 1000, requests: 25, size: 4 * 2 ** 20 };
const MAX_WAITING_SIZE = 32 * 2 ** 20;

/**
 * A steady stream would be committed entry by entry, and the waits for the disk would leave no time for
 * votes. So after a commit that calls shared, the next waits this long. A sender on its own never waits.
 */
const REST_MS = 5;

/** What an entry costs to hold, beyond its frame. */
const ENTRY_OVERHEAD = 500;

/** One bus's events, in order of arrival. Whatever comes while a commit is on its way shares the next. */
export class EventLog {
  readonly id: number;
  /** Differs from that of any other database's log. */
  readonly name: string;
  readonly reader: LogReader;
  readonly tail: LogTail;
  readonly #backend: string;
  readonly #store: RequestStore;
  readonly #isClockHeld: boolean;
  readonly #hooks: StoreHook[] = [];
  readonly #waiting: Waiting[] = [];
  #waitingSize = 0;
  #nextCommitAt = 0;
  #flushing: Promise<void> | undefined;

  private constructor(state: LogState, store: RequestStore, isClockHeld: boolean) {
    this.id = state.id;
    this.name = state.name;
    this.reader = new LogReader(store.deps.database.sql, state.id);
    this.tail = new LogTail(store.deps.database, this.reader, state.head);
    this.#backend = state.backend;
    this.#store = store;
    this.#isClockHeld = isClockHeld;

    store.onSave(async (write, { id, origin, erased }, before) => {
      if (origin === 'bus' && erased && !before?.erased) await eraseEventsOf(write, state.id, id);
    });
  }

  static async open(store: RequestStore, isClockHeld: boolean): Promise<EventLog> {
    const { database, backendNames } = store.deps;
    const backend = backendNames.graymatter ?? '';

    const state =
      (await findLog(database.sql, backend)) ??
      (await database.write((write) => findOrCreateLog(write, backend)));

    return new EventLog(state, store, isClockHeld);
  }

  get isIdle(): boolean {
    return this.#flushing === undefined;
  }

  onStore(hook: StoreHook): void {
    this.#hooks.push(hook);
  }

  /** Resolves once all of these are on disk, or were there already. They stand or fall together. */
  append(entries: Incoming[]): Promise<void> {
    const size = entries.reduce((sum, { body }) => sum + body.length + ENTRY_OVERHEAD, 0);

    if (this.#waitingSize > MAX_WAITING_SIZE) {
      return Promise.reject(new ApiError(503, 'Events are coming faster than they can be stored.'));
    }

    return new Promise((resolve, reject) => {
      this.#waiting.push({ entries, size, resolve, reject });
      this.#waitingSize += size;
      this.#flushing ??= this.#flush();
    });
  }

  /** For a transaction that also writes other things. */
  async appendWithin(write: Write, entries: Incoming[]): Promise<void> {
    const added = await insertEntries(write, this.#backend, entries);

    await applyRules(write, added, {
      store: this.#store,
      log: this.id,
      isClockHeld: this.#isClockHeld,
    });
    for (const hook of this.#hooks) await hook(write, added);

    write.afterCommit(() => this.tail.offer(added));
  }

  async close(): Promise<void> {
    await this.#flushing;
    await this.tail.close();
  }

  async #flush(): Promise<void> {
    while (this.#waiting.length > 0) {
      const waitMs = this.#nextCommitAt - performance.now();

      // Either way, every socket is read first.
      await (waitMs > 0 ? sleep(waitMs) : new Promise(setImmediate));

      const group = this.#nextGroup();
      await this.#commit(group);

      if (group.length > 1) this.#nextCommitAt = performance.now() + REST_MS;
    }

    this.#flushing = undefined;
  }

  #nextGroup(): Waiting[] {
    let [calls, entries, requests, size] = [0, 0, 0, 0];

    for (const waiting of this.#waiting) {
      if (entries >= MAX_GROUP.entries || size >= MAX_GROUP.size) break;
      if (requests >= MAX_GROUP.requests) break;

      calls += 1;
      entries += waiting.entries.length;
      requests += waiting.entries.filter((entry) => eventIn(entry)?.request?.ask).length;
      size += waiting.size;
    }

    this.#waitingSize -= size;
    return this.#waiting.splice(0, calls);
  }

  async #commit(group: Waiting[]): Promise<void> {
    const entries = group.flatMap((waiting) => waiting.entries);

    try {
      await this.#store.deps.database.write((write) => this.appendWithin(write, entries));
      for (const { resolve } of group) resolve();
    } catch (error) {
      const isStorageFault = error instanceof ApiError && error.status === 503;

      // One entry that cannot be applied must not take the others with it.
      if (group.length === 1 || isStorageFault) for (const { reject } of group) reject(error);
      else for (const waiting of group) await this.#commit([waiting]);
    }
  }
}
