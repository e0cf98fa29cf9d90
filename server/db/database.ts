import { EventEmitter } from 'node:events';
import type { Kysely } from 'kysely';
import { ApiError } from '../apiError.ts';
import type { Tables } from './tables.ts';

export type Sql = Kysely<Tables>;

/** One transaction. */
export interface Write {
  /** Use only this inside the transaction. `Database.sql` would wait for it to end. */
  sql: Sql;
  /** Wakes those who follow a table, once this has been committed. */
  changed(table: keyof Tables): void;
  afterCommit(action: () => void): void;
}

/** What differs between kinds of database. A transaction must shut out all other writers. */
export interface Driver {
  sql: Sql;
  /** Calls back when another process may have written. */
  watch(onChange: () => void): void;
  /** The cause in plain words, if an error is the storage's fault and not ours. */
  explain(error: unknown): string | undefined;
  /** Removes what was deleted from any files that still hold a copy. */
  purge(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Writers take turns, across processes too. So a transaction may read, decide and write with no
 * further locks, and numbers that it counts up become visible in order.
 */
export class Database {
  readonly sql: Sql;
  readonly #driver: Driver;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(driver: Driver) {
    this.sql = driver.sql;
    this.#driver = driver;

    driver.watch(() => {
      for (const table of this.#changes.eventNames()) this.#changes.emit(table);
    });
  }

  /** Resolves once the work is on disk. If the disk refuses it, rejects with a 503 and the cause. */
  async write<Result>(work: (write: Write) => Promise<Result>): Promise<Result> {
    const changed = new Set<keyof Tables>();
    const actions: (() => void)[] = [];

    const result = await this.sql
      .transaction()
      .execute((sql) =>
        work({
          sql,
          changed: (table) => changed.add(table),
          afterCommit: (action) => actions.push(action),
        }),
      )
      .catch((error: unknown) => {
        const cause = this.#driver.explain(error);
        throw cause ? new ApiError(503, `Nothing was stored or sent: ${cause}.`) : error;
      });

    for (const action of actions) action();
    for (const table of changed) this.#changes.emit(table);

    return result;
  }

  /** A call only means that it is worth looking: it may come with no change, or once for many. */
  onChange(table: keyof Tables, listener: () => void): () => void {
    this.#changes.on(table, listener);
    return () => this.#changes.off(table, listener);
  }

  purge(): Promise<void> {
    return this.#driver.purge();
  }

  close(): Promise<void> {
    return this.#driver.close();
  }
}
