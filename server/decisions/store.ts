import { type SelectQueryBuilder, sql } from 'kysely';
import * as v from 'valibot';
import { cardSchema } from '../../src/decisions/card.ts';
import type { RecordSource } from '../../src/decisions/decision.ts';
import { asOf } from '../../src/decisions/lifecycle.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { wordsOf } from '../../src/decisions/search.ts';
import type { RequestCard } from '../../src/model/decision.ts';
import type { Write } from '../db/database.ts';
import { searchCandidates } from '../db/searchIndex.ts';
import type { Tables } from '../db/tables.ts';
import { indexable } from '../db/text.ts';
import { readRecord } from './rows.ts';
import { backendOf, ownBackends, type StoreDeps } from './scope.ts';
import { RequestTransaction, type SaveHook } from './transaction.ts';

export interface HistoryQuery {
  /** Any of these. */
  states?: string[];
  /** Leaves out what still waits for a person. */
  closedOnly?: boolean;
  /** Any of these. */
  threads?: string[];
  /** Only the deploys to this environment that ran or may have. */
  deployedTo?: string;
  words?: string;
  from?: number;
  to?: number;
  /** Where the last page ended. */
  before?: { sortedAt: number; version: number };
}

type Select = SelectQueryBuilder<Tables, 'requests', object>;

/** A record may hold a megabyte, so only this many are in memory at once. */
const BATCH = 20;

/** More than a page of history, since each query may have to sort thousands of matches. */
const FOUND_AT_ONCE = 60;

const originalSchema = v.pipe(v.string(), v.parseJson(), cardSchema);

/** This server's requests. The database holds them all, and the process none. */
export class RequestStore {
  readonly deps: StoreDeps;
  readonly #hooks: SaveHook[] = [];

  constructor(deps: StoreDeps) {
    this.deps = deps;
  }

  onSave(hook: SaveHook): void {
    this.#hooks.push(hook);
  }

  /** Calls back when some request may have changed, in this process or another. */
  onChange(listener: () => void): () => void {
    return this.deps.database.onChange('requests', listener);
  }

  change<Result>(work: (requests: RequestTransaction) => Promise<Result>): Promise<Result> {
    return this.deps.database.write((write) => work(this.within(write)));
  }

  /** Changes one request, if there is such a one. */
  update(
    id: string,
    change: (record: RequestRecord) => RequestRecord,
  ): Promise<RequestRecord | undefined> {
    return this.change(async (requests) => {
      const record = await requests.get(id);
      return record && requests.save(change(record));
    });
  }

  /** For a transaction that also writes other things. */
  within(write: Write): RequestTransaction {
    return new RequestTransaction(write, this.deps, this.#hooks);
  }

  async get(id: string): Promise<RequestRecord | undefined> {
    const row = await this.#select().select('record').where('id', '=', id).executeTakeFirst();
    return row && this.#current(row);
  }

  /** An open request's card before masking, if the server holds one. */
  async original(id: string): Promise<RequestCard | undefined> {
    const row = await this.#select().select('original').where('id', '=', id).executeTakeFirst();
    const json = row?.original ? this.deps.secret.decrypt(row.original) : undefined;

    return json === undefined ? undefined : v.parse(originalSchema, json);
  }

  async newestVersion(): Promise<number> {
    const { newest } = await this.deps.database.sql
      .selectFrom('requests')
      .select(({ fn }) => fn.max<number | null>('version').as('newest'))
      .executeTakeFirstOrThrow();

    return newest ?? 0;
  }

  /** The ids of the requests that changed after `version` and no longer wait for an answer. */
  settledAfter(version: number): Promise<{ id: string; version: number }[]> {
    return this.#scan()
      .select(['id', 'version'])
      .where('version', '>', version)
      .where('state', '!=', 'pending')
      .execute();
  }

  /** One source's requests that changed after `version`, in the order of their last change. */
  async *changedAfter(
    source: RecordSource,
    version: number,
    { activeOnly = false } = {},
  ): AsyncGenerator<RequestRecord> {
    for (let after = version; ; ) {
      const rows = await this.deps.database.sql
        .selectFrom('requests')
        .select(['record', 'version'])
        .where(notIndexed('backend'), '=', backendOf(source, this.deps))
        .where('version', '>', after)
        .$if(activeOnly, (select) => select.where('active', '=', 1))
        .orderBy('version')
        .limit(BATCH)
        .execute();

      for (const row of rows) yield this.#current(row);
      if (rows.length < BATCH) return;

      after = rows.at(-1)?.version ?? after;
    }
  }

  /** Newest first. Each comes with the position from which a later call can go on. */
  async *history(
    query: HistoryQuery,
  ): AsyncGenerator<{ record: RequestRecord; position: NonNullable<HistoryQuery['before']> }> {
    const candidates = await searchCandidates(this.deps.database, wordsOf(query.words ?? ''));
    if (candidates?.length === 0) return;

    const all = candidates ? this.#scan().where('version', 'in', candidates) : this.#scan();

    for (let { before } = query; ; ) {
      const found = await matching(all, { ...query, before })
        .select(['id', 'sorted_at', 'version'])
        .orderBy('sorted_at', 'desc')
        .orderBy('version', 'desc')
        .limit(FOUND_AT_ONCE)
        .execute();

      for (let start = 0; start < found.length; start += BATCH) {
        const batch = found.slice(start, start + BATCH);
        const ids = batch.map(({ id }) => id);
        const rows = await this.#select().select(['id', 'record']).where('id', 'in', ids).execute();

        for (const { id, sorted_at: sortedAt, version } of batch) {
          const row = rows.find((each) => each.id === id);

          before = { sortedAt, version };
          if (row) yield { record: this.#current(row), position: before };
        }
      }

      if (found.length < FOUND_AT_ONCE) return;
    }
  }

  /** The environments that have had a deploy, the latest first. */
  async deployEnvironments(limit: number): Promise<string[]> {
    const rows = await this.#scan()
      .select('deployed_to')
      .where('deployed_to', '>=', '')
      .groupBy('deployed_to')
      .orderBy(({ fn }) => fn.max('sorted_at'), 'desc')
      .limit(limit)
      .execute();

    return rows.flatMap((row) => row.deployed_to ?? []);
  }

  /** Stores what the clock has done: expiries, overdue deliveries and lapsed approvals. */
  async settleDue(): Promise<void> {
    for (;;) {
      const due = await this.#scan()
        .select('id')
        .where('due_at', '<=', this.deps.now())
        .limit(BATCH)
        .execute();

      if (due.length === 0) return;

      await this.change(async (requests) => {
        for (const { id } of due) await requests.settle(id);
      });
    }
  }

  /** Stores what a change to the people or the policy has done to each open request. */
  async reassessOpen(): Promise<void> {
    const open = await this.#scan()
      .select('id')
      .where('active', '=', 1)
      .where('open', '=', 1)
      .execute();

    for (let from = 0; from < open.length; from += BATCH) {
      await this.change(async (requests) => {
        for (const { id } of open.slice(from, from + BATCH)) {
          const record = await requests.get(id);
          if (record) await requests.save(record);
        }
      });
    }
  }

  #select(): Select {
    return this.deps.database.sql
      .selectFrom('requests')
      .where('backend', 'in', ownBackends(this.deps));
  }

  #scan(): Select {
    return this.deps.database.sql
      .selectFrom('requests')
      .where(notIndexed('backend'), 'in', ownBackends(this.deps));
  }

  #current(row: { record: string }): RequestRecord {
    return asOf(readRecord(row), this.deps.now(), this.deps.guardrails);
  }
}

/** Nearly every row has the same backend, and a planner with no statistics would search by it. */
function notIndexed(column: 'backend'): ReturnType<typeof sql<string>> {
  return sql<string>`(${sql.ref(column)} || '')`;
}

function matching(all: Select, query: HistoryQuery): Select {
  const { states = [], closedOnly, threads = [], words = '', from, to, before } = query;
  let select = all;

  if (states.length > 0) select = select.where('state', 'in', states);
  if (closedOnly) select = select.where('open', '=', 0);
  if (threads.length > 0)
    select = select.where(
      'thread',
      'in',
      threads.map((thread) => indexable(thread)),
    );
  if (query.deployedTo !== undefined) select = select.where('deployed_to', '=', query.deployedTo);
  if (from !== undefined) select = select.where('sorted_at', '>=', from);
  if (to !== undefined) select = select.where('sorted_at', '<=', to);

  if (before !== undefined) {
    select = select.where(
      sql<boolean>`(sorted_at, version) < (${before.sortedAt}, ${before.version})`,
    );
  }

  for (const word of wordsOf(words)) {
    const pattern = `%${word.replace(/[!%_]/g, '!$&')}%`;
    select = select.where(sql<boolean>`search like ${pattern} escape '!'`);
  }

  return select;
}
