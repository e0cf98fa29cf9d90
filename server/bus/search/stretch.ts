import { sql as raw, type SelectQueryBuilder } from 'kysely';
import type { Sql } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';

/** A range of sequence numbers, both ends included. */
export interface Stretch {
  first: number;
  last: number;
}

/** What one summary covers, and what a search reads at once. */
const FULL = { rows: 400, bytes: 2 ** 20 };

/** Leaves out heartbeats, of which the log keeps only the newest, and every page has those. */
export function searchableIn(
  sql: Sql,
  log: number,
  { first, last }: Stretch,
): SelectQueryBuilder<Tables, 'events', object> {
  return sql
    .selectFrom('events')
    .where('log', '=', log)
    .where('seq', '>=', first)
    .where('seq', '<=', last)
    .where(raw<boolean>`coalesce(slot, '') not like 'presence.heartbeat %'`);
}

/** How far from one end of `within` a full stretch reaches. Undefined if all of it is less. */
export async function endOfFullStretch(
  sql: Sql,
  log: number,
  within: Stretch,
  order: 'asc' | 'desc',
): Promise<number | undefined> {
  const rows = await searchableIn(sql, log, within)
    .select(['seq', 'bytes'])
    .orderBy('seq', order)
    .limit(FULL.rows)
    .execute();

  let bytes = 0;

  return rows.find((row, index) => {
    bytes += row.bytes;
    return bytes >= FULL.bytes || index + 1 === FULL.rows;
  })?.seq;
}

/** Call it in the transaction that erases or deletes these entries, so that no trace of them stays. */
export async function dropSummaries(sql: Sql, log: number, stretch: Stretch): Promise<void> {
  await sql
    .deleteFrom('event_summaries')
    .where('log', '=', log)
    .where('first_seq', '<=', stretch.last)
    .where('last_seq', '>=', stretch.first)
    .execute();
}
