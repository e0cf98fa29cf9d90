import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DATABASE_FILE, openSqlite } from '../db/sqlite.ts';
import { openDatabase } from '../db/storage.ts';
import { loadSecret, ServerSecret } from '../secret.ts';
import { run, schemaAt } from './postgres.ts';

/* The storage tests run twice. In the second run, each data folder stands for a PostgreSQL schema. */

export const TEST_SECRET = 'only-for-these-tests-and-long-enough';

/** Undefined in the run on SQLite. */
export async function databaseFor(dataDir: string) {
  const { SWARMDECK_TEST_DATABASE: kind, SWARMDECK_TEST_POSTGRES: url = '' } = process.env;
  if (kind !== 'postgres') return undefined;

  return schemaAt(url, `test_${createHash('sha256').update(dataDir).digest('hex').slice(0, 16)}`);
}

/** The database of a data folder or, with none, a new one. */
export async function openTestDatabase(dataDir?: string) {
  const database = await databaseFor(dataDir ?? randomUUID());
  return database ? openDatabase({ dataDir: '', database }) : openSqlite(dataDir);
}

export async function secretOf(dataDir: string) {
  return (await databaseFor(dataDir)) ? new ServerSecret(TEST_SECRET) : loadSecret(dataDir);
}

/** What leads an admin command in this process to a test server's data. */
export async function adminFlags(dataDir: string) {
  const database = await databaseFor(dataDir);
  if (database) process.env.SWARMDECK_SECRET = TEST_SECRET;

  return ['--data-dir', dataDir, ...(database ? ['--database', database] : [])];
}

/** As the manual says to replace them. */
export async function deleteAccessKeys(dataDir: string) {
  const database = await databaseFor(dataDir);

  if (database) await run(database, "delete from facts where name = 'access keys'");
  else rmSync(join(dataDir, 'keys.json'));
}

/** All that is stored: SQLite's files byte for byte, or PostgreSQL's rows. */
export async function storedText(dataDir: string) {
  if (!(await databaseFor(dataDir))) {
    const files = [DATABASE_FILE, `${DATABASE_FILE}-wal`];
    return files.map((name) => readFileSync(join(dataDir, name), 'latin1')).join('');
  }

  const database = await openTestDatabase(dataDir);
  let text = '';

  await database.readAll(async (_table, rows) => {
    text += JSON.stringify(rows);
  });
  await database.close();

  return text;
}
