import * as v from 'valibot';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { Poller } from '../../src/sources/kit/poller.ts';
import type { Sql } from '../db/database.ts';
import type { Tables } from '../db/tables.ts';
import { ownBackends } from '../decisions/scope.ts';
import type { RequestStore } from '../decisions/store.ts';
import { NOTIFY_EVENTS, type NotifyEvent } from './events.ts';

export interface Message {
  /** The same on each try, so that a receiver can ignore a repeat. */
  id: string;
  event: NotifyEvent;
  record: RequestRecord;
}

/** Somewhere that messages go, such as a webhook. */
export interface Recipient {
  id: string;
  /** What the terminal calls it. */
  name: string;
  /** Tries once. Returns null on success, and else what went wrong. */
  send(message: Message, signal: AbortSignal): Promise<string | null>;
}

const LOOK_EVERY_MS = 250;
const TIMEOUT_MS = 10_000;

/** If a server dies while it sends, another tries after this long. */
const CLAIM_MS = TIMEOUT_MS + 5000;

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5 * 60_000;

/** The terminal is told once, when a message has failed this often. */
const WARN_AT_ATTEMPT = 4;

/** Sends one recipient's messages, oldest first. Of several servers, one gets each message. */
export class OutboxSender {
  readonly #store: RequestStore;
  readonly #recipient: Recipient;
  readonly #log: (line: string) => void;
  readonly #closed = new AbortController();
  readonly #poller = new Poller(LOOK_EVERY_MS, () => this.#sendDue().catch(() => {}));
  readonly #unsubscribe: () => void;

  constructor(store: RequestStore, recipient: Recipient, log: (line: string) => void) {
    this.#store = store;
    this.#recipient = recipient;
    this.#log = log;
    this.#unsubscribe = store.deps.database.onChange('outbox', () => void this.#poller.run());

    this.#poller.start();
  }

  close(): Promise<void> {
    this.#closed.abort();
    this.#unsubscribe();
    this.#poller.stop();

    return this.#poller.run();
  }

  async #sendDue(): Promise<void> {
    const { database } = this.#store.deps;

    // Looking takes no lock, and most looks find nothing.
    while (!this.#closed.signal.aborted && (await this.#oldestDue(database.sql))) {
      const row = await database.write(async ({ sql }) => {
        const due = await this.#oldestDue(sql);
        if (due) await putOff(sql, due, CLAIM_MS);

        return due;
      });

      if (row) await this.#send(row);
    }
  }

  async #send(row: Tables['outbox']): Promise<void> {
    const record = await this.#store.get(row.request_id);
    const event = v.parse(v.picklist(NOTIFY_EVENTS), row.event);
    const signal = AbortSignal.any([this.#closed.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const fault = record ? await this.#recipient.send({ id: row.id, event, record }, signal) : null;

    const backOff = Math.min(FIRST_RETRY_MS * 2 ** row.attempts, LONGEST_RETRY_MS);
    const delay = this.#closed.signal.aborted ? 0 : backOff;

    await this.#store.deps.database.write(async ({ sql }) => {
      if (fault === null) await sql.deleteFrom('outbox').where('id', '=', row.id).execute();
      else await putOff(sql, row, delay);
    });

    if (fault !== null && row.attempts + 1 === WARN_AT_ATTEMPT) {
      this.#log(
        `${this.#recipient.name} has not taken a message after ${WARN_AT_ATTEMPT} tries: ${fault}. The server will keep trying for a day.`,
      );
    }
  }

  #oldestDue(sql: Sql): Promise<Tables['outbox'] | undefined> {
    return sql
      .selectFrom('outbox')
      .selectAll()
      .where('recipient', '=', this.#recipient.id)
      .where('backend', 'in', ownBackends(this.#store.deps))
      .where('due_at', '<=', Date.now())
      .orderBy('due_at')
      .limit(1)
      .executeTakeFirst();
  }
}

async function putOff(sql: Sql, { id, attempts }: Tables['outbox'], ms: number): Promise<void> {
  await sql
    .updateTable('outbox')
    .set({ due_at: Date.now() + ms, attempts: attempts + 1 })
    .where('id', '=', id)
    .execute();
}
