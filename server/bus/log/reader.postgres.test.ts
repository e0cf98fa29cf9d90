import { sql } from 'kysely';
import { expect, it } from 'vitest';
import { openTestDatabase } from '../../testing/database.ts';
import { keep } from '../../testing/scratch.ts';
import { LogReader } from './reader.ts';

it('reads a page without going through the log, before PostgreSQL has statistics', async () => {
  const database = await keep(openTestDatabase());
  const seqs = Array.from({ length: 500 }, (_, index) => 10_000 + index);

  // Nothing else sees these rows until the transaction ends, so nothing can analyze them.
  await database.write(async (write) => {
    await sql`
      insert into events (log, seq, at, topic, bytes)
      select 1, n, n, '', 0 from generate_series(1, 20000) as n`.execute(write.sql);

    expect(await new LogReader(write.sql, 1).rowsAt(seqs)).toHaveLength(500);

    const { rows } = await sql`
      select seq_tup_read + idx_tup_fetch as visited from pg_stat_xact_user_tables
      where relid = 'events'::regclass`.execute(write.sql);

    expect(rows[0].visited).toBeLessThan(1000);
  });
});
