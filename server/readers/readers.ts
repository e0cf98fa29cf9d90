import * as v from 'valibot';
import type { Readers, Reading } from '../../src/decisions/readers.ts';
import type { ReaderOf } from '../decisions/backend.ts';
import { ownBackends } from '../decisions/scope.ts';
import type { RequestStore } from '../decisions/store.ts';

/** A tab reports every few seconds, and an unchanged report is stored only this often. */
const RENEW_MS = 10_000;
export const LAPSE_MS = 20_000;

const idsSchema = v.pipe(v.string(), v.parseJson(), v.array(v.string()));

/** Stores which cards one tab has on screen. */
export async function noteReading(
  { deps }: RequestStore,
  name: string,
  { page, requests: ids }: Reading,
  now: number,
): Promise<void> {
  const requests = JSON.stringify(ids);
  const row = { backends: JSON.stringify(ownBackends(deps)), requests, seen_at: now };

  const stored = await deps.database.sql
    .selectFrom('readers')
    .select(['requests', 'seen_at'])
    .where('name', '=', name)
    .where('page', '=', page)
    .executeTakeFirst();

  if (stored?.requests === requests && now - stored.seen_at < RENEW_MS) return;

  await deps.database.write(async ({ sql }) => {
    await sql
      .deleteFrom('readers')
      .where('seen_at', '<', now - LAPSE_MS)
      .execute();

    await sql
      .insertInto('readers')
      .values({ name, page, ...row })
      .onConflict((conflict) => conflict.columns(['name', 'page']).doUpdateSet(row))
      .execute();
  });
}

/** Who, besides `name`, has open a request that `name` may read. */
export async function otherReaders(
  store: RequestStore,
  name: string,
  readerOf: ReaderOf,
  now: number,
): Promise<Readers> {
  const rows = await store.deps.database.sql
    .selectFrom('readers')
    .select(['name', 'requests'])
    .where('backends', '=', JSON.stringify(ownBackends(store.deps)))
    .where('name', '!=', name)
    .where('seen_at', '>=', now - LAPSE_MS)
    .orderBy('name')
    .execute();

  const namesById = new Map<string, Set<string>>();

  for (const row of rows) {
    for (const id of v.parse(idsSchema, row.requests)) {
      namesById.set(id, (namesById.get(id) ?? new Set<string>()).add(row.name));
    }
  }

  const readers: Readers['readers'] = [];

  for (const [request, names] of namesById) {
    const record = await store.get(request);
    if (!record || !(await (await readerOf(record)).mayRead(record))) continue;

    readers.push(...[...names].map((each) => ({ request, name: each })));
  }

  return { readers };
}
