import { sql as raw, type SelectQueryBuilder } from 'kysely';
import type { Sql } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import { indexable } from '../../db/text.ts';
import { type BriefRow, isInLog, type Row } from './entry.ts';
import type { LogState } from './insert.ts';

export interface Limit {
  rows: number;
  bytes: number;
}

/** The topics to read, or all of them. */
export type Topics = readonly string[] | 'all';

type Select = SelectQueryBuilder<Tables, 'events', object>;

/** What is read at once, and so the most that one reader holds in memory. */
const PAGE: Limit = { rows: 500, bytes: 2 ** 20 };

/** A search for a rare topic goes no further in one query, since a query holds up the process. */
const SEARCHED_AT_ONCE = 20_000;

export class LogReader {
  readonly #sql: Sql;
  readonly #log: number;

  constructor(sql: Sql, log: number) {
    this.#sql = sql;
    this.#log = log;
  }

  state(): Promise<LogState> {
    return this.#sql
      .selectFrom('logs')
      .selectAll()
      .where('id', '=', this.#log)
      .executeTakeFirstOrThrow();
  }

  byId(eventId: string): Promise<Row | undefined> {
    return this.#sql
      .selectFrom('events')
      .selectAll()
      .where('id', '=', indexable(eventId))
      .where(isInLog(this.#log))
      .executeTakeFirst();
  }

  inSlot(slot: string): Promise<Row | undefined> {
    return this.#sql
      .selectFrom('events')
      .selectAll()
      .where('slot', '=', indexable(slot))
      .where(isInLog(this.#log))
      .executeTakeFirst();
  }

  /** The entries that name this event as their parent, in order. */
  async *childrenOf(eventId: string, before = Number.MAX_SAFE_INTEGER): AsyncGenerator<Row> {
    const children = await this.#sql
      .selectFrom('events')
      .select('seq')
      .where('parent', '=', indexable(eventId))
      .where(isInLog(this.#log))
      .execute();

    const seqs = children.map(({ seq }) => seq).filter((seq) => seq < before);
    for (const seq of seqs.sort((first, second) => first - second)) yield* await this.rowsAt([seq]);
  }

  /** The newest rows of one thread among those that have an audience, oldest first. */
  async privateThread(thread: string, rows: number): Promise<Row[]> {
    const select = this.#sql
      .selectFrom('events')
      .where('thread', '=', indexable(thread))
      .where('audience', 'is not', null)
      .where(isInLog(this.#log))
      .orderBy('seq', 'desc');

    return this.rowsAt((await within(select, { rows, bytes: 16 * PAGE.bytes })).seqs);
  }

  /** The next rows after `after`, and the number up to which there are no others. */
  async pageAfter(
    after: number,
    head: number,
    topics: Topics,
  ): Promise<{ rows: Row[]; until: number }> {
    const end = Math.min(head, after + SEARCHED_AT_ONCE);
    const select = this.#on(topics).where('seq', '>', after).where('seq', '<=', end);
    const { seqs, isAll } = await within(select.orderBy('seq'), PAGE);

    return { rows: await this.rowsAt(seqs), until: isAll ? end : (seqs.at(-1) ?? end) };
  }

  /** The rows before `before`, oldest first. */
  async pageBefore(
    before: number,
    topics: Topics,
    rows: number,
  ): Promise<{ rows: Row[]; isAll: boolean }> {
    const select = this.#on(topics).where('seq', '<', before).orderBy('seq', 'desc');
    const { seqs, isAll } = await within(select, { rows, bytes: 8 * PAGE.bytes });

    return { rows: await this.rowsAt(seqs), isAll };
  }

  /** The number after which the log holds no more than `limit`. It is `since` if all after that fits. */
  async startOfNewest(since: number, limit: Limit): Promise<number> {
    const select = this.#on('all').where('seq', '>', since).orderBy('seq', 'desc');
    const { seqs, isAll } = await within(select, limit);

    return isAll ? since : (seqs.at(-1) ?? 1) - 1;
  }

  /** Each agent's newest presence events and the newest graph and roster, within a range. */
  slotted(after: number, until: number): AsyncGenerator<BriefRow[]> {
    const select = this.#sql
      .selectFrom('events')
      .where('slot', '>', '')
      .where(isInLog(this.#log))
      .where(raw<boolean>`seq + 0 between ${after + 1} and ${until}`);

    return this.#inBrief(select);
  }

  /** Every row of a range that `startOfNewest` has bounded. */
  between(after: number, until: number): AsyncGenerator<BriefRow[]> {
    return this.#inBrief(this.#on('all').where('seq', '>', after).where('seq', '<=', until));
  }

  async rowsAt(seqs: number[]): Promise<Row[]> {
    if (seqs.length === 0) return [];
    return this.#at(seqs).selectAll().orderBy('seq').execute();
  }

  /** In order. Reading a row costs by the column, so these are much quicker than whole ones. */
  async *#inBrief(select: Select): AsyncGenerator<BriefRow[]> {
    const sizes = await select.select(['seq', 'bytes']).execute();
    sizes.sort((first, second) => first.seq - second.seq);

    for (const seqs of inPages(sizes, PAGE)) {
      yield await this.#at(seqs)
        .select(['seq', 'at', 'topic', 'audience', 'entry'])
        .orderBy('seq')
        .execute();
    }
  }

  /** Without the range, a PostgreSQL that has no statistics yet goes through the whole log. */
  #at(seqs: number[]): Select {
    return this.#on('all')
      .where('seq', '>=', Math.min(...seqs))
      .where('seq', '<=', Math.max(...seqs))
      .where('seq', 'in', seqs);
  }

  #on(topics: Topics): Select {
    const select = this.#sql.selectFrom('events').where('log', '=', this.#log);
    return topics === 'all' ? select : select.where('topic', 'in', topics);
  }
}

/** The numbers of the first rows that fit. The first one always does. */
async function within(select: Select, limit: Limit): Promise<{ seqs: number[]; isAll: boolean }> {
  const sizes = await select
    .select(['seq', 'bytes'])
    .limit(limit.rows + 1)
    .execute();
  const [seqs = []] = inPages(sizes, limit);

  return { seqs, isAll: seqs.length === sizes.length };
}

function* inPages(sizes: { seq: number; bytes: number }[], limit: Limit): Generator<number[]> {
  let seqs: number[] = [];
  let total = 0;

  for (const { seq, bytes } of sizes) {
    if (seqs.length === limit.rows || total >= limit.bytes) {
      yield seqs;
      [seqs, total] = [[], 0];
    }

    seqs.push(seq);
    total += bytes;
  }

  if (seqs.length > 0) yield seqs;
}
