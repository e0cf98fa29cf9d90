import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type SqliteStatement,
  sql,
} from 'kysely';
import Libsql from 'libsql';
import { errorCode, errorMessage, UserError } from '../userError.ts';
import { Database, type Driver, ROWS_AT_ONCE, type Row, type Sql } from './database.ts';
import { migrate } from './migrate.ts';
import { purgeSearchIndex } from './searchIndex.ts';
import type { Tables } from './tables.ts';

export const DATABASE_FILE = 'swarmdeck.db';

/** How soon a server sees what another process wrote. */
const POLL_MS = 100;

const LOCK_TIMEOUT_MS = 10_000;
const MAX_CACHED_STATEMENTS = 500;

const CAUSES = {
  SQLITE_FULL: 'the disk is full',
  SQLITE_READONLY: 'the database cannot be written to',
  SQLITE_CANTOPEN: 'the database cannot be opened',
  SQLITE_IOERR: 'the disk is full or cannot be written to',
  SQLITE_BUSY: 'another program has locked the database',
  SQLITE_CORRUPT: 'the database is damaged',
  SQLITE_NOTADB: 'the database is damaged',
};

/** The database in a data folder or, with no folder, one in memory. */
export async function openSqlite(dataDir: string | undefined): Promise<Database> {
  const file = dataDir === undefined ? ':memory:' : join(dataDir, DATABASE_FILE);
  let database: Database | undefined;

  try {
    if (dataDir !== undefined) createPrivately(dataDir, file);

    database = new Database(sqliteDriver(connect(file)));
    await migrate(database);

    return database;
  } catch (error) {
    await database?.close();

    throw new UserError(
      `Cannot use ${file}: ${explain(error) ?? errorMessage(error).replace(/\.$/, '')}. It was left as it is. Mend or restore it, or choose another folder with --data-dir.`,
      1,
    );
  }
}

/** SQLite gives its other files the mode of this one. */
function createPrivately(folder: string, file: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  try {
    // Closing a file drops this process's locks on it, so one that exists is never opened here.
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

function connect(file: string): Libsql.Database {
  const connection = new Libsql(file);

  try {
    connection.exec(`pragma busy_timeout = ${LOCK_TIMEOUT_MS}`);

    const findings = connection.prepare('pragma quick_check(1)').pluck().all();
    if (findings[0] !== 'ok') throw new Error(CAUSES.SQLITE_CORRUPT);

    // A wait for a lock would stop the whole process, so from here `ImmediateDriver` waits instead.
    connection.exec(`
      pragma auto_vacuum = incremental;
      pragma journal_mode = wal;
      pragma synchronous = full;
      pragma secure_delete = on;
      pragma busy_timeout = 10;
    `);

    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function sqliteDriver(connection: Libsql.Database): Driver {
  const database = withStatementCache(connection);
  let poll: NodeJS.Timeout | undefined;

  const kysely = new Kysely<Tables>({
    dialect: {
      createDriver: () => new ImmediateDriver({ database }),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (each) => new SqliteIntrospector(each),
    },
  });

  return {
    kind: 'sqlite',
    sql: kysely,
    writer: kysely,
    tableNames,
    explain,

    readAll: (take) =>
      kysely.connection().execute(async (snapshot) => {
        await sql`begin deferred`.execute(snapshot);

        try {
          for (const table of await tableNames(snapshot)) {
            for await (const rows of rowsOf(snapshot, table)) await take(table, rows);
          }
        } finally {
          await sql`rollback`.execute(snapshot);
        }
      }),

    watch(onChange) {
      let seen = '';

      poll = setInterval(async () => {
        const reading = await sql`pragma data_version`.execute(kysely).catch(() => undefined);
        const version = JSON.stringify(reading?.rows);

        if (reading && version !== seen) onChange();
        seen = version;
      }, POLL_MS).unref();
    },

    async purge() {
      await kysely.transaction().execute(purgeSearchIndex);

      // It frees a page with each step. Kysely would take one step, and leave it holding its lock.
      await kysely
        .connection()
        .execute(async () => connection.prepare('pragma incremental_vacuum').all());

      await sql`pragma wal_checkpoint(truncate)`.execute(kysely);
    },

    async close() {
      clearInterval(poll);
      await kysely.destroy();
    },
  };
}

/** The search index counts as a virtual table and its shadows, and so is left out. */
async function tableNames(database: Sql): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select name from pragma_table_list
    where type = 'table' and name not like 'sqlite%'`.execute(database);

  return rows.map(({ name }) => name);
}

async function* rowsOf(database: Sql, table: string): AsyncGenerator<Row[]> {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const { rows } = await sql<Row & { row_number: number }>`
      select rowid as row_number, * from ${sql.table(table)}
      where rowid > ${after} order by rowid limit ${ROWS_AT_ONCE}`.execute(database);

    const last = rows.at(-1);
    if (last === undefined) return;

    yield rows.map(({ row_number: _, ...row }) => row);
    after = last.row_number;
  }
}

/** Takes the write lock as a transaction begins, and not at its first write. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    const giveUpAt = performance.now() + LOCK_TIMEOUT_MS;

    for (;;) {
      try {
        await connection.executeQuery(CompiledQuery.raw('begin immediate'));
        return;
      } catch (error) {
        if (explain(error) !== CAUSES.SQLITE_BUSY || performance.now() > giveUpAt) throw error;
        await sleep(2);
      }
    }
  }
}

/** Kysely prepares each statement afresh, and the native half of each waits for a collection. */
function withStatementCache(connection: Libsql.Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>();

  return {
    close: () => connection.close(),

    get inTransaction() {
      return connection.open && connection.inTransaction;
    },

    prepare(text) {
      // A query may have waited for its turn through a close, and libsql would end the process.
      if (!connection.open) throw new Error('The database is closed.');
      if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();

      const statement = statements.get(text) ?? connection.prepare(text);
      statements.set(text, statement);

      return statement;
    },
  };
}

function explain(error: unknown): string | undefined {
  const code = errorCode(error) ?? '';
  return Object.entries(CAUSES).find(([prefix]) => code.startsWith(prefix))?.[1];
}
