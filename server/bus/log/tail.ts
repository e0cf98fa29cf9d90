import type { Database } from '../../db/database.ts';
import type { Stored } from './entry.ts';
import type { LogReader, Topics } from './reader.ts';

type Follower = (rows: Stored[]) => void;

/** Hands each new entry to this process's followers once, in order, whichever server stored it. */
export class LogTail {
  /** Every entry up to this one has been handed out. */
  head: number;
  readonly #reader: LogReader;
  readonly #ofAll = new Set<Follower>();
  readonly #byTopic = new Map<string, Set<Follower>>();
  readonly #stopWatching: () => void;
  #reading: Promise<void> | undefined;
  #isStale = false;

  constructor(database: Database, reader: LogReader, head: number) {
    this.head = head;
    this.#reader = reader;

    this.#stopWatching = database.onChange('events', () => {
      this.#isStale = true;
      this.#reading ??= this.#read();
    });
  }

  /** Returns what ends the following. */
  follow(topics: Topics, follower: Follower): () => void {
    if (topics === 'all') {
      this.#ofAll.add(follower);
      return () => this.#ofAll.delete(follower);
    }

    for (const topic of topics) {
      this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set()).add(follower));
    }

    return () => {
      for (const topic of topics) {
        const followers = this.#byTopic.get(topic);

        followers?.delete(follower);
        if (followers?.size === 0) this.#byTopic.delete(topic);
      }
    };
  }

  /** Takes what this process has just stored, which spares reading it back. */
  offer(rows: Stored[]): void {
    if (rows[0]?.seq === this.head + 1) this.#handOut(rows, this.head + rows.length);
  }

  async close(): Promise<void> {
    this.#stopWatching();
    await this.#reading;
  }

  async #read(): Promise<void> {
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const { head } = await this.#reader.state();

        while (this.head < head) {
          const { rows, until } = await this.#reader.pageAfter(this.head, head, 'all');
          this.#handOut(
            rows.filter(({ seq }) => seq > this.head),
            Math.max(until, this.head),
          );
        }
      }
    } catch {
      // The next change brings another try.
    }

    this.#reading = undefined;
  }

  #handOut(rows: Stored[], head: number): void {
    const shares = new Map<Follower, Stored[]>();

    for (const row of rows) {
      for (const follower of this.#byTopic.get(row.topic) ?? []) {
        const share = shares.get(follower);

        if (share) share.push(row);
        else shares.set(follower, [row]);
      }
    }

    this.head = head;
    if (rows.length === 0) return;

    for (const follower of [...this.#ofAll]) follower(rows);
    for (const [follower, share] of shares) follower(share);
  }
}
