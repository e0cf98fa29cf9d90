import type { Sql } from './database.ts';

export async function readFact(sql: Sql, name: string): Promise<string | undefined> {
  const row = await sql
    .selectFrom('facts')
    .select('value')
    .where('name', '=', name)
    .executeTakeFirst();

  return row?.value;
}

export async function writeFact(sql: Sql, name: string, value: string): Promise<void> {
  await sql
    .insertInto('facts')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}
