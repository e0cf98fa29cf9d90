import {
  applyEvent,
  keysFor,
  RETRY_KEY_PREFIX,
  type RequestEvent,
} from '../../src/decisions/busEvents.ts';
import { sourceOf } from '../../src/decisions/decision.ts';
import { asOf } from '../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord, takesRetries } from '../../src/decisions/record.ts';
import { dependsOnTeam, type Team, withTeam } from '../../src/decisions/team.ts';
import type { RequestCard } from '../../src/model/decision.ts';
import type { Write } from '../db/database.ts';
import { indexable } from '../db/text.ts';
import { withReceipts } from './receipts.ts';
import { columnsOf, readRecord } from './rows.ts';
import { backendOf, ownBackends, type StoreDeps } from './scope.ts';
import { readTeam, withOwner } from './team.ts';

/** Runs in the transaction that stores a change, so that what it writes stands or falls with that. */
export type SaveHook = (
  write: Write,
  record: RequestRecord,
  before: RequestRecord | undefined,
) => Promise<void>;

type KeySource = 'graymatter' | 'swarmd';

/** Reads and changes requests within one transaction. */
export class RequestTransaction {
  readonly write: Write;
  readonly #deps: StoreDeps;
  readonly #hooks: readonly SaveHook[];
  #team: Team | undefined;

  constructor(write: Write, deps: StoreDeps, hooks: readonly SaveHook[]) {
    this.write = write;
    this.#deps = deps;
    this.#hooks = hooks;
  }

  /** The request as it stands now. */
  async get(id: string): Promise<RequestRecord | undefined> {
    const stored = await this.#stored(id);
    return stored && this.#withTeam(asOf(stored, this.#deps.now(), this.#deps.guardrails));
  }

  /** `wanted`, or that with a number if another request has it. Backends choose ids on their own. */
  async freeId(wanted: string): Promise<string> {
    const plain = indexable(wanted);
    if (!(await this.#stored(plain))) return plain;

    return `${plain}~${await this.#nextVersion()}`;
  }

  /** `original` is the card before masking, for a new request in which something was masked. */
  async save(given: RequestRecord, original?: RequestCard): Promise<RequestRecord> {
    const { secret, now } = this.#deps;
    const changed = await this.#withTeam(given);
    const before = await this.#stored(changed.id);

    if (JSON.stringify(changed) === JSON.stringify(before)) return changed;

    const record = {
      ...(await withReceipts(changed, secret)),
      hasOriginal: isOpen(changed) && (changed.hasOriginal || original !== undefined),
      version: await this.#nextVersion(),
    };

    const columns = {
      ...columnsOf(record, now()),
      ...(original && { original: secret.encrypt(JSON.stringify(original)) }),
      ...(!record.hasOriginal && { original: null }),
    };

    await this.write.sql
      .insertInto('requests')
      .values({ ...columns, backend: backendOf(sourceOf(record), this.#deps) })
      .onConflict((conflict) => conflict.columns(['backend', 'id']).doUpdateSet(columns))
      .execute();

    if (!takesRetries(record, now())) await this.#forgetRetries(record.id);
    for (const hook of this.#hooks) await hook(this.write, record, before);

    this.write.changed('requests');
    return record;
  }

  /** Stores what the clock has done to a request, even if that is only that nothing is due. */
  async settle(id: string): Promise<void> {
    const current = await this.get(id);
    if (current) await this.save({ ...current, version: -1 });
  }

  /** Applies an event from the bus. Returns the requests that it was about. */
  async hear(heard: RequestEvent, original?: RequestCard): Promise<RequestRecord[]> {
    const event = await this.#withFreeId(heard);
    const found = await this.lookUp(keysFor(event));
    const rules = { guardrails: this.#deps.guardrails, isAlone: false };
    const { records, links } = applyEvent(event, (key) => found.get(key), rules);
    const saved: RequestRecord[] = [];

    await this.#linkAll(new Map(links), 'graymatter');

    for (const record of records) {
      const isNew = event.type === 'request' && record.id === event.draft.id;
      saved.push(await this.save(record, isNew ? original : undefined));
    }

    return saved;
  }

  /** The stored requests that these keys lead to. */
  async lookUp(keys: string[]): Promise<Map<string, RequestRecord>> {
    const rows = await this.write.sql
      .selectFrom('request_keys')
      .select(['key', 'request_id'])
      .where('backend', 'in', ownBackends(this.#deps))
      .where(
        'short_key',
        'in',
        keys.map((key) => indexable(key)),
      )
      .execute();

    const records = new Map<string, RequestRecord | undefined>();
    for (const { request_id: id } of rows)
      records.set(id, records.get(id) ?? (await this.#stored(id)));

    return new Map(
      rows.flatMap(({ key, request_id: id }) => {
        const record = records.get(id);
        return record ? [[key, record] as const] : [];
      }),
    );
  }

  /** Points a key at a request. */
  link(key: string, id: string, source: KeySource = 'graymatter'): Promise<void> {
    return this.#linkAll(new Map([[key, id]]), source);
  }

  /** Null removes a key. A new request has about ten, so they share their statements. */
  async #linkAll(links: Map<string, string | null>, source: KeySource): Promise<void> {
    if (links.size === 0) return;

    const backend = backendOf(source, this.#deps);
    const { sql } = this.write;

    const shortKeys = [...links.keys()].map((key) => indexable(key));
    const rows = [...links].flatMap(([key, id]) =>
      id === null ? [] : [{ backend, key, short_key: indexable(key), request_id: id }],
    );

    await sql
      .deleteFrom('request_keys')
      .where('backend', '=', backend)
      .where('short_key', 'in', shortKeys)
      .execute();
    if (rows.length > 0) await sql.insertInto('request_keys').values(rows).execute();
  }

  async #withTeam(record: RequestRecord): Promise<RequestRecord> {
    const { guardrails, hasOutsideBus } = this.#deps;
    const { sql } = this.write;

    if (!dependsOnTeam(record, guardrails)) return record;

    this.#team ??= await readTeam(sql, hasOutsideBus);
    return withTeam(await withOwner(sql, record), this.#team, guardrails);
  }

  async #withFreeId(event: RequestEvent): Promise<RequestEvent> {
    if (event.type === 'request') {
      return { ...event, draft: { ...event.draft, id: await this.freeId(event.draft.id) } };
    }
    if (event.type !== 'report' || event.unasked === undefined) return event;

    return { ...event, unasked: { ...event.unasked, id: await this.freeId(event.unasked.id) } };
  }

  async #stored(id: string): Promise<RequestRecord | undefined> {
    const row = await this.write.sql
      .selectFrom('requests')
      .select('record')
      .where('backend', 'in', ownBackends(this.#deps))
      .where('id', '=', id)
      .executeTakeFirst();

    return row && readRecord(row);
  }

  async #nextVersion(): Promise<number> {
    const { newest } = await this.write.sql
      .selectFrom('requests')
      .select(({ fn }) => fn.max<number | null>('version').as('newest'))
      .executeTakeFirstOrThrow();

    return (newest ?? 0) + 1;
  }

  async #forgetRetries(id: string): Promise<void> {
    await this.write.sql
      .deleteFrom('request_keys')
      .where('request_id', '=', id)
      .where('backend', 'in', ownBackends(this.#deps))
      .where('key', 'like', `${RETRY_KEY_PREFIX}%`)
      .execute();
  }
}
