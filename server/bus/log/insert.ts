import { randomBytes } from 'node:crypto';
import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import type { Sql, Write } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import {
  type Incoming,
  idOf,
  isInLog,
  REPLACED_SLOT,
  type Row,
  rowOf,
  type Stored,
} from './entry.ts';

export type LogState = Tables['logs'];

/** A row that this transaction has added. */
export type Added = Required<Stored>;

/** Requests travel here, and a ValkyrAI server keeps it for operators. */
export const REQUEST_TOPIC = '/topic/agent-commands';

/** Each length of list is another statement to prepare and keep, so there are few lengths. */
const ROWS_PER_STATEMENT = 32;

export function findLog(sql: Sql, backend: string): Promise<LogState | undefined> {
  return sql.selectFrom('logs').selectAll().where('backend', '=', backend).executeTakeFirst();
}

export async function findOrCreateLog({ sql }: Write, backend: string): Promise<LogState> {
  const existing = await findLog(sql, backend);
  if (existing) return existing;

  const others = await sql.selectFrom('logs').select('id').execute();
  const name = randomBytes(8).toString('hex');
  const log = { id: others.length + 1, backend, name, head: 0, bytes: 0, pruned: 0 };

  await sql.insertInto('logs').values(log).execute();
  return log;
}

/** Numbers and stores each entry whose event id the log does not hold yet. */
export async function insertEntries(
  write: Write,
  backend: string,
  entries: Incoming[],
): Promise<Added[]> {
  const { sql } = write;
  const log = await findOrCreateLog(write, backend);
  const added: Added[] = [];
  let { head, bytes } = log;

  for (const chunk of chunksOf(entries)) {
    const news = await withoutRepeats(sql, log.id, chunk);
    const rows = news.map((incoming) => rowOf(incoming, log.id, ++head));

    bytes -= await vacateSlots(sql, log.id, rows);
    const kept = withOneInEachSlot(rows);

    if (kept.length > 0) await sql.insertInto('events').values(kept).execute();
    for (const row of kept) bytes += row.bytes;

    for (const [index, row] of rows.entries()) {
      const incoming = news[index];
      if (incoming) added.push({ ...row, incoming });
    }
  }

  if (added.length === 0) return added;

  await sql.updateTable('logs').set({ head, bytes }).where('id', '=', log.id).execute();
  write.changed('events');

  return added;
}

/** Adds events from an older store to a bus's log. They do nothing to any request. */
export async function importEvents(
  write: Write,
  backend: string,
  events: { input: BusEvent; at: number }[],
): Promise<void> {
  const entries = events.map((event) => ({ ...event, body: '', topic: REQUEST_TOPIC }));
  await insertEntries(write, backend, entries);
}

export function* chunksOf<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += ROWS_PER_STATEMENT) {
    yield items.slice(start, start + ROWS_PER_STATEMENT);
  }
}

async function withoutRepeats(sql: Sql, log: number, entries: Incoming[]): Promise<Incoming[]> {
  const ids = entries.flatMap((incoming) => idOf(incoming) ?? []);
  if (ids.length === 0) return entries;

  const held = await sql
    .selectFrom('events')
    .select('id')
    .where('id', 'in', ids)
    .where(isInLog(log))
    .execute();

  const seen = new Set(held.map(({ id }) => id));

  return entries.filter((incoming) => {
    const id = idOf(incoming);
    return id === null || (!seen.has(id) && seen.add(id));
  });
}

/** Returns how many bytes were freed. */
async function vacateSlots(sql: Sql, log: number, rows: Row[]): Promise<number> {
  const slots = rows.flatMap(({ slot }) => slot ?? []);
  const replaced = slots.filter((slot) => REPLACED_SLOT.test(slot));
  const outdated = slots.filter((slot) => !REPLACED_SLOT.test(slot));

  if (outdated.length > 0) {
    await sql
      .updateTable('events')
      .set({ slot: null })
      .where('slot', 'in', outdated)
      .where(isInLog(log))
      .execute();
  }

  if (replaced.length === 0) return 0;

  const deleted = await sql
    .deleteFrom('events')
    .where('slot', 'in', replaced)
    .where(isInLog(log))
    .returning('bytes')
    .execute();

  return deleted.reduce((sum, { bytes }) => sum + bytes, 0);
}

function withOneInEachSlot(rows: Row[]): Row[] {
  return rows.flatMap((row) => {
    const { slot, seq } = row;
    if (slot === null || !rows.some((other) => other.slot === slot && other.seq > seq)) return row;

    return REPLACED_SLOT.test(slot) ? [] : { ...row, slot: null };
  });
}
