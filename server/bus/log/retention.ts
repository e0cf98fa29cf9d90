import * as v from 'valibot';
import type { Database, Sql } from '../../db/database.ts';
import { dropSummaries } from '../search/stretch.ts';
import { isInLog } from './entry.ts';

const UNIT_MS = { m: 60_000, h: 3_600_000, d: 86_400_000 };
const AGE_RULE = 'Expected a number of days, or a span such as "12h" or "30d"';
const SPAN = /^(\d+(?:\.\d+)?) ?(m|min|minutes?|h|hours?|d|days?)$/i;

const ageSchema = v.pipe(
  v.union([v.number(), v.string()], AGE_RULE),
  v.transform((age) => spanInMs(typeof age === 'number' ? `${age}d` : age.trim())),
  v.gtValue(0, AGE_RULE),
);

/** Once parsed, `events` is in milliseconds. */
export const retentionSchema = v.strictObject({
  events: v.optional(ageSchema, 30),
  maxBytes: v.optional(
    v.pipe(v.number(), v.minValue(2 ** 20, 'Expected at least 1048576 bytes')),
    2 ** 30,
  ),
});

export type Retention = v.InferOutput<typeof retentionSchema>;

export const DEFAULT_RETENTION = v.parse(retentionSchema, {});

/** One transaction deletes no more, so that it holds up no event or vote for long. */
const ROWS_AT_ONCE = 2000;

/** Deletes the oldest entries until the log is within its age and its size. */
export async function prune(
  database: Database,
  log: number,
  { events, maxBytes }: Retention,
  now: number,
): Promise<void> {
  const excess = (sql: Sql): Promise<number | undefined> =>
    lastToGo(sql, log, now - events, maxBytes);

  while ((await excess(database.sql)) !== undefined) {
    await database.write(async ({ sql }) => {
      const last = await excess(sql);
      if (last === undefined) return;

      const deleted = await sql
        .deleteFrom('events')
        .where('log', '=', log)
        .where('seq', '<=', last)
        .returning('bytes')
        .execute();

      await dropSummaries(sql, log, { first: 0, last });

      const freed = deleted.reduce((sum, { bytes }) => sum + bytes, 0);

      await sql
        .updateTable('logs')
        .set((column) => ({ pruned: last, bytes: column('bytes', '-', freed) }))
        .where('id', '=', log)
        .execute();
    });

    await new Promise(setImmediate);
  }
}

/** Deletes the encrypted originals that no agent can be sent any more. */
export async function dropOriginals(database: Database, log: number, now: number): Promise<void> {
  const due = await database.sql
    .selectFrom('events')
    .select('seq')
    .where('sealed_until', '<', now)
    .where(isInLog(log))
    .limit(1)
    .execute();

  if (due.length === 0) return;

  await database.write(({ sql }) =>
    sql
      .updateTable('events')
      .set({ sealed: null, sealed_until: null })
      .where('sealed_until', '<', now)
      .where(isInLog(log))
      .execute(),
  );
}

async function lastToGo(
  sql: Sql,
  log: number,
  before: number,
  maxBytes: number,
): Promise<number | undefined> {
  const oldest = sql
    .selectFrom('events')
    .select(['seq', 'at', 'bytes'])
    .where('log', '=', log)
    .orderBy('seq');

  const first = await oldest.limit(1).executeTakeFirst();
  let { bytes } = await sql
    .selectFrom('logs')
    .select('bytes')
    .where('id', '=', log)
    .executeTakeFirstOrThrow();

  if (first === undefined || (first.at >= before && bytes <= maxBytes)) return undefined;

  let last: number | undefined;

  for (const row of await oldest.limit(ROWS_AT_ONCE).execute()) {
    if (row.at >= before && bytes <= maxBytes) break;

    last = row.seq;
    bytes -= row.bytes;
  }

  return last;
}

function spanInMs(span: string): number {
  const [, count, unit = ''] = SPAN.exec(span) ?? [];
  const unitMs = Object.entries(UNIT_MS).find(([letter]) =>
    unit.toLowerCase().startsWith(letter),
  )?.[1];

  return unitMs === undefined ? 0 : Number(count) * unitMs;
}
