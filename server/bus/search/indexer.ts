import { setImmediate as otherWork, setTimeout as sleep } from 'node:timers/promises';
import { sql as raw } from 'kysely';
import type { Guardrails } from '../../../src/model/config.ts';
import { activityAlone } from '../../../src/sources/graymatter/activity.ts';
import type { Database, Sql } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import { storedEvent } from '../log/entry.ts';
import type { EventLog } from '../log/log.ts';
import { BloomFilter } from './bloomFilter.ts';
import { endOfFullStretch, type Stretch, searchableIn } from './stretch.ts';
import { plainWordsIn, rowTextOf } from './text.ts';

type Summary = Tables['event_summaries'];

export const SUMMARIZE_EVERY_MS = 2000;

/** While more events than this come in a second, storing them has the machine to itself. */
const FLOOD_PER_SECOND = 2000;

/** So that a vote or an event waits for about a millisecond at most. */
const EVENTS_BETWEEN_PAUSES = 25;

/** A burst of indexing would hold up the events that arrive during it. This pace still outruns them. */
const PAUSE_WHILE_BUSY_MS = 8;

/**
 * Summarizes the log, behind its writers. A search reads whatever has no summary, so a late one
 * costs only time. Several servers may do this at once.
 */
export class SearchIndexer {
  readonly #database: Database;
  readonly #log: EventLog;
  readonly #guardrails: Guardrails;
  #lastLook: { head: number; at: number };
  #headAtPause = 0;
  #isClosed = false;

  constructor(database: Database, log: EventLog, guardrails: Guardrails) {
    this.#database = database;
    this.#log = log;
    this.#guardrails = guardrails;
    this.#lastLook = { head: log.tail.head, at: performance.now() };
  }

  async catchUp(): Promise<void> {
    if (this.#mustStop()) return;

    const { sql } = this.#database;
    const { head, pruned } = await this.#log.reader.state();

    for (const gap of await gapsIn(sql, this.#log.id, { first: pruned + 1, last: head })) {
      // At either end of the log, less than a full stretch is left for a search to read.
      const isInner = gap.first > pruned + 1 && gap.last < head;

      for (let { first } = gap; first <= gap.last; ) {
        const end = await endOfFullStretch(sql, this.#log.id, { ...gap, first }, 'asc');
        if (end === undefined && !isInner) break;

        const last = end ?? gap.last;
        if (this.#mustStop() || !(await this.#store({ first, last }))) return;

        first = last + 1;
      }
    }
  }

  close(): void {
    this.#isClosed = true;
  }

  #mustStop(): boolean {
    const now = { head: this.#log.tail.head, at: performance.now() };
    const seconds = (now.at - this.#lastLook.at) / 1000;
    const isFlood = now.head - this.#lastLook.head > FLOOD_PER_SECOND * Math.max(1, seconds);

    if (seconds >= 1) this.#lastLook = now;
    return isFlood || this.#isClosed;
  }

  #pause(): Promise<void> {
    const { head } = this.#log.tail;
    const isBusy = head !== this.#headAtPause;

    this.#headAtPause = head;
    return isBusy ? sleep(PAUSE_WHILE_BUSY_MS) : otherWork();
  }

  /** False if meanwhile another server has summarized it, or some of it was erased or deleted. */
  async #store(stretch: Stretch): Promise<boolean> {
    const log = this.#log.id;
    const rows = await searchableIn(this.#database.sql, log, stretch)
      .select('entry')
      .where('entry', 'is not', null)
      .execute();

    const summary = await this.#summarize(rows, stretch);

    return this.#database.write(async ({ sql }) => {
      const { count } = await searchableIn(sql, log, stretch)
        .select(({ fn }) => fn.count<number>('entry').as('count'))
        .executeTakeFirstOrThrow();

      const before = await sql
        .selectFrom('event_summaries')
        .select('last_seq')
        .where('log', '=', log)
        .where('first_seq', '<=', stretch.last)
        .orderBy('first_seq', 'desc')
        .limit(1)
        .executeTakeFirst();

      if (count !== rows.length || (before?.last_seq ?? 0) >= stretch.first) return false;

      await sql.insertInto('event_summaries').values(summary).execute();
      return true;
    });
  }

  async #summarize(rows: { entry: string | null }[], stretch: Stretch): Promise<Summary> {
    const filter = new BloomFilter();
    const unspelled = new Set<string>();
    let [earliest, latest] = [Number.MAX_SAFE_INTEGER, 0];

    for (const [index, row] of rows.entries()) {
      if (index % EVENTS_BETWEEN_PAUSES === 0) await this.#pause();

      const event = storedEvent(row);
      if (event === undefined) continue;

      // Whether a request violates the policy depends on the guardrails at the time of the search.
      const activity = activityAlone(event, this.#guardrails);
      const text = rowTextOf(activity, activity.failed || event.request !== undefined);
      const spelled = row.entry?.toLowerCase() ?? '';

      filter.add(text);
      filter.add(activity.original);
      for (const word of plainWordsIn(text)) if (!spelled.includes(word)) unspelled.add(word);

      earliest = Math.min(earliest, Math.floor(event.at));
      latest = Math.max(latest, Math.ceil(event.at));
    }

    return {
      log: this.#log.id,
      first_seq: stretch.first,
      last_seq: stretch.last,
      earliest,
      latest,
      unspelled: [...unspelled].join(' '),
      bits: filter.compact(),
    };
  }
}

/** The parts of `within` that have no summary. */
async function gapsIn(sql: Sql, log: number, within: Stretch): Promise<Stretch[]> {
  const { rows } = await raw<Stretch>`
    select * from (
      select coalesce(lag(last_seq) over (order by first_seq) + 1, ${within.first}) as first,
        first_seq - 1 as last
      from (
        select first_seq, last_seq from event_summaries where log = ${log}
        union all select ${within.last + 1}, ${within.last + 1}
      ) as covered
    ) as gaps
    where gaps.first <= gaps.last`.execute(sql);

  return rows;
}
