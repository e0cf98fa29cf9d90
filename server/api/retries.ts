import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';
import type { Sql } from '../db/database.ts';
import type { Tables } from '../db/tables.ts';
import { backendOf, type StoreDeps } from '../decisions/scope.ts';
import type { SaveHook } from '../decisions/transaction.ts';

export type RetryRow = Tables['http_requests'];

/** This server's rows in `http_requests`, by which a repeated request is known and a lease is kept. */
export class Retries {
  readonly backend: string;
  readonly #deps: StoreDeps;

  constructor(deps: StoreDeps) {
    this.#deps = deps;
    this.backend = backendOf('graymatter', deps);
  }

  get(sql: Sql, id: string): Promise<RetryRow | undefined> {
    return sql
      .selectFrom('http_requests')
      .selectAll()
      .where('backend', '=', this.backend)
      .where('id', '=', id)
      .executeTakeFirst();
  }

  async add(sql: Sql, row: Omit<RetryRow, 'backend'>): Promise<void> {
    await sql
      .insertInto('http_requests')
      .values({ ...row, backend: this.backend })
      .execute();
  }

  async update(sql: Sql, id: string, changes: Partial<RetryRow>): Promise<void> {
    await sql
      .updateTable('http_requests')
      .set(changes)
      .where('backend', '=', this.backend)
      .where('id', '=', id)
      .execute();
  }

  /** Ends a lease with its request, and keeps the row for as long as an approval can be used. */
  readonly follow: SaveHook = async ({ sql }, record) => {
    if (record.origin !== 'http' || isOpen(record)) return;

    await this.update(sql, record.id, {
      keep_until: keptUntil(record),
      ...((record.state !== 'withdrawn' || record.erased) && { lease: null }),
    });
  };

  async forgetOld(): Promise<void> {
    const { database, now } = this.#deps;

    const old = await database.sql
      .selectFrom('http_requests')
      .select('id')
      .where('keep_until', '<', now())
      .where('backend', '=', this.backend)
      .limit(1)
      .executeTakeFirst();

    if (old === undefined) return;

    await database.write(({ sql }) =>
      sql
        .deleteFrom('http_requests')
        .where('keep_until', '<', now())
        .where('backend', '=', this.backend)
        .execute(),
    );
  }
}

export function keptUntil({ deadline, ruling }: RequestRecord): number {
  return Math.ceil(Math.max(deadline?.at ?? 0, ruling?.validUntil ?? 0));
}
