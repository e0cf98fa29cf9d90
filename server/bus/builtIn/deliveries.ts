import { idsOf } from '../../../src/decisions/actor.ts';
import { DEFAULT_TTL_MS } from '../../../src/sources/graymatter/decode/request.ts';
import type { Database, Write } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import { indexable } from '../../db/text.ts';
import { eventIn, isInLog } from '../log/entry.ts';
import { type Added, chunksOf } from '../log/insert.ts';
import { instanceOfQueue } from './destinations.ts';

type Delivery = Tables['deliveries'];

/** One subscription to one instance's queue. */
export interface QueueConsumer {
  instance: string;
  /** The instance, and the agent that it belongs to. */
  recipients: string[];
  /** What it was sent after this number is sent again. */
  since: number | undefined;
  /** Otherwise a message is settled by being sent, as with STOMP's `ack:auto`. */
  acknowledges: boolean;
}

const TAKEN_AT_ONCE = 16;

/** The agents' queues. A message waits in one until it is settled or out of date. */
export class Deliveries {
  readonly #database: Database;
  readonly #log: number;
  readonly #now: () => number;

  constructor(database: Database, log: number, now: () => number) {
    this.#database = database;
    this.#log = log;
    this.#now = now;
  }

  /** Queues what is for someone, and settles what has now been answered. */
  async note({ sql }: Write, added: Added[]): Promise<void> {
    for (const chunk of chunksOf(added.flatMap(deliveriesOf))) {
      await sql.insertInto('deliveries').values(chunk).execute();
    }

    // Most parents were never in a queue, and so cost no statement of their own.
    const queued = new Set<string>();

    for (const parents of chunksOf(added.flatMap(({ parent }) => parent ?? []))) {
      const rows = await sql
        .selectFrom('deliveries')
        .select('event_id')
        .where('event_id', 'in', parents)
        .execute();
      for (const { event_id } of rows) queued.add(event_id);
    }

    for (const { parent, incoming } of added) {
      const sender = eventIn(incoming)?.source;
      if (parent === null || sender === undefined || !queued.has(parent)) continue;

      await sql
        .updateTable('deliveries')
        .set({ settled: 1 })
        .where('event_id', '=', parent)
        .where('taker', 'in', idsOf(sender))
        .where(isInLog(this.#log))
        .execute();
    }
  }

  /** Who has a message among these entries. */
  async recipientsOf(firstSeq: number, lastSeq: number): Promise<string[]> {
    const rows = await this.#database.sql
      .selectFrom('deliveries')
      .select('recipient')
      .where('seq', '>=', firstSeq)
      .where('seq', '<=', lastSeq)
      .where('log', '=', this.#log)
      .execute();

    return rows.map(({ recipient }) => recipient);
  }

  /** The numbers of the next messages for a subscription. No other instance will get them. */
  async take(consumer: QueueConsumer, after: number): Promise<number[]> {
    if ((await this.#waiting(this.#database, consumer, after)).length === 0) return [];

    return this.#database.write(async (write) => {
      const seqs = await this.#waiting(write, consumer, after);
      if (seqs.length === 0) return seqs;

      await write.sql
        .updateTable('deliveries')
        .set({ taker: consumer.instance, ...(!consumer.acknowledges && { settled: 1 }) })
        .where('seq', 'in', seqs)
        .where('log', '=', this.#log)
        .where('recipient', 'in', consumer.recipients)
        .execute();

      return seqs;
    });
  }

  /** Settles one message or, from `firstSeq`, all up to it. */
  async acknowledge(consumer: QueueConsumer, firstSeq: number, lastSeq: number): Promise<void> {
    await this.#database.write(({ sql }) =>
      sql
        .updateTable('deliveries')
        .set({ settled: 1 })
        .where('recipient', 'in', consumer.recipients)
        .where('taker', '=', consumer.instance)
        .where('seq', '>=', firstSeq)
        .where('seq', '<=', lastSeq)
        .where(isInLog(this.#log))
        .execute(),
    );
  }

  async dropExpired(): Promise<void> {
    const now = this.#now();
    const due = this.#database.sql
      .selectFrom('deliveries')
      .select('seq')
      .where('expires_at', '<', now);

    if ((await due.where(isInLog(this.#log)).limit(1).execute()).length === 0) return;

    await this.#database.write(({ sql }) =>
      sql
        .deleteFrom('deliveries')
        .where('expires_at', '<', now)
        .where(isInLog(this.#log))
        .execute(),
    );
  }

  async #waiting(
    { sql }: Pick<Write, 'sql'>,
    consumer: QueueConsumer,
    after: number,
  ): Promise<number[]> {
    const { instance, recipients, since = Number.MAX_SAFE_INTEGER } = consumer;

    const rows = await sql
      .selectFrom('deliveries')
      .select('seq')
      .distinct()
      .where('recipient', 'in', recipients)
      .where('seq', '>', after)
      .where('expires_at', '>=', this.#now())
      .where(isInLog(this.#log))
      .where((is) => is.or([is('taker', 'is', null), is('taker', '=', instance)]))
      .where((is) => is.or([is('settled', '=', 0), is('seq', '>', since)]))
      .orderBy('seq')
      .limit(TAKEN_AT_ONCE)
      .execute();

    return rows.map(({ seq }) => seq);
  }
}

function deliveriesOf({ log, seq, id, at, topic, incoming }: Added): Delivery[] {
  const event = eventIn(incoming);
  if (event === undefined || id === null) return [];

  const addressee = instanceOfQueue(topic) ?? (event.request && event.target?.key);
  const {
    to = addressee ? [addressee] : [],
    until = at + (event.request?.ttlMs ?? DEFAULT_TTL_MS),
  } = incoming.queued ?? {};

  return [...new Set(to.map((each) => indexable(each)))].map((recipient) => ({
    log,
    seq,
    recipient,
    event_id: id,
    expires_at: Math.round(until),
    taker: null,
    settled: 0,
  }));
}
