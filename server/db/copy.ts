import { sql } from 'kysely';
import { UserError } from '../userError.ts';
import type { Database } from './database.ts';
import { writeFact } from './facts.ts';

/**
 * Copies every table, as it stood at one moment, into a new database of either kind. It copies all
 * or nothing, adds `facts`, and returns how many rows of each table it copied.
 */
export function copyDatabase(
  from: Database,
  to: Database,
  facts: Record<string, string> = {},
): Promise<Record<string, number>> {
  return to.write(async (write) => {
    const counts: Record<string, number> = {};

    for (const table of await to.tableNames(write.sql)) {
      const { rows } = await sql`select 1 from ${sql.table(table)} limit 1`.execute(write.sql);
      counts[table] = 0;

      if (rows.length > 0 && table !== 'facts') {
        throw new UserError('That database has been used already. Give a new, empty one.', 1);
      }
    }

    await write.sql.deleteFrom('facts').execute();

    await from.readAll(async (table, rows) => {
      // Some other program's table.
      if (counts[table] === undefined) return;

      const columns = Object.keys(rows[0] ?? {});
      const values = rows.map((row) => sql`(${sql.join(columns.map((column) => row[column]))})`);

      await sql`
        insert into ${sql.table(table)} (${sql.join(columns.map((column) => sql.id(column)))})
        values ${sql.join(values)}`.execute(write.sql);

      counts[table] += rows.length;
    });

    // Its planner would otherwise take the tables for empty until it next looked by itself.
    if (to.kind === 'postgres')
      await sql`analyze ${sql.join(Object.keys(counts).map(sql.table))}`.execute(write.sql);

    for (const [name, value] of Object.entries(facts)) await writeFact(write.sql, name, value);
    return counts;
  });
}
