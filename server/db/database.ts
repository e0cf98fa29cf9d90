import { EventEmitter } from 'node:events';
import type { Kysely } from 'kysely';
import { ApiError } from '../apiError.ts';
import { SharedCommits } from './sharedCommits.ts';
import type { Tables } from './tables.ts';

export type Sql = Kysely<Tables>;

export type Kind = 'sqlite' | 'postgres';

export type Row = Record<string, unknown>;

type TakeRows = (table: string, rows: Row[]) => Promise<void>;

/** How many rows `readAll` gives at once. One may hold a megabyte. */
export const ROWS_AT_ONCE = 100;

/** One transaction. */
export interface Write {
  /** Use only this inside the transaction. `Database.sql` would wait for it to end. */
  sql: Sql;
  /** Wakes those who follow a table, once this has been committed. */
  changed(table: keyof Tables): void;
  afterCommit(action: () => void): void;
}

/** What differs between kinds of database. */
export interface Driver {
  kind: Kind;
  sql: Sql;
  /** A transaction on this shuts out all other writers. */
  writer: Sql;
  /** Calls back when another process may have written to these tables or, with none, to any. */
  watch(onChange: (tables?: string[]) => void): void;
  /** Tells other processes of a commit, if they would not notice it by themselves. */
  announce?(tables: Iterable<string>): void;
  tableNames(sql: Sql): Promise<string[]>;
  readAll(take: TakeRows): Promise<void>;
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
  readonly kind: Kind;
  readonly sql: Sql;
  readonly #driver: Driver;
  readonly #commits: SharedCommits;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(driver: Driver) {
    this.kind = driver.kind;
    this.sql = driver.sql;
    this.#driver = driver;
    this.#commits = new SharedCommits(driver.writer);

    driver.watch((tables) => {
      for (const table of tables ?? this.#changes.eventNames()) this.#changes.emit(table);
    });
  }

  /** Resolves once the work is on disk. If the disk refuses it, rejects with a 503 and the cause. */
  async write<Result>(work: (write: Write) => Promise<Result>): Promise<Result> {
    const changed = new Set<keyof Tables>();
    const actions: (() => void)[] = [];

    const result = await this.#commits
      .run((sql) =>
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

    this.#driver.announce?.(changed);
    for (const action of actions) action();
    for (const table of changed) this.#changes.emit(table);

    return result;
  }

  /** A call only means that it is worth looking: it may come with no change, or once for many. */
  onChange(table: keyof Tables, listener: () => void): () => void {
    this.#changes.on(table, listener);
    return () => this.#changes.off(table, listener);
  }

  tableNames(sql: Sql): Promise<string[]> {
    return this.#driver.tableNames(sql);
  }

  /** Every row of every table, as they stood at one moment. Other processes may go on writing. */
  readAll(take: TakeRows): Promise<void> {
    return this.#driver.readAll(take);
  }

  purge(): Promise<void> {
    return this.#driver.purge();
  }

  async close(): Promise<void> {
    await this.#commits.finished();
    await this.#driver.close();
  }
}
