import { CompiledQuery, Kysely, PostgresDialect, PostgresDriver, sql } from 'kysely';
import { ApiError } from '../apiError.ts';
import { errorMessage, UserError } from '../userError.ts';
import { Database, type Driver, ROWS_AT_ONCE, type Row, type Sql } from './database.ts';
import { migrate } from './migrate.ts';
import { Notices } from './postgresNotices.ts';
import { createPool, StorageFault } from './postgresPool.ts';
import type { Tables } from './tables.ts';

type Connection = Parameters<PostgresDriver['rollbackTransaction']>[0];

const READERS = 8;

/*
 * Each statement after the lock sees all that the last writer committed. A server that hangs with
 * the lock is cut off before those who wait for it give up.
 */
const BEGIN = `
  begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '10s';
  set local lock_timeout = '15s';
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off';
  select pg_advisory_xact_lock(hashtext('swarmdeck'), hashtext(current_schema()))`;

const COMMIT_UNKNOWN =
  'The connection to the database was lost, so this may or may not have been stored.';

export async function openPostgres(url: string): Promise<Database> {
  const database = new Database(postgresDriver(url));

  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();

    const { host, pathname } = new URL(url);
    const cause = errorMessage(error instanceof StorageFault ? error.cause : error);

    throw new UserError(
      `Cannot use PostgreSQL at ${host}${pathname}: ${cause.replace(/\.$/, '')}.`,
      1,
    );
  }
}

function postgresDriver(url: string): Driver {
  const reader = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: createPool(url, READERS) }),
  });

  // Writers take turns anyway. With a connection of their own, those that wait hold up no reader.
  const writing = { pool: createPool(url, 1) };
  const dialect = new PostgresDialect(writing);
  dialect.createDriver = () => new LockingDriver(writing);

  const writer = new Kysely<Tables>({ dialect });
  const notices = new Notices(url);

  return {
    kind: 'postgres',
    sql: reader,
    writer,
    tableNames,
    explain: (error) => (error instanceof StorageFault ? error.reason : undefined),
    watch: (onChange) => notices.listen(onChange),
    announce: (tables) => notices.send(tables),

    readAll: (take) =>
      reader
        .transaction()
        .setIsolationLevel('repeatable read')
        .execute(async (snapshot) => {
          for (const table of await tableNames(snapshot)) {
            await sql`declare each_row cursor for table ${sql.table(table)}`.execute(snapshot);

            for (;;) {
              const next = sql<Row>`fetch ${sql.lit(ROWS_AT_ONCE)} from each_row`;
              const { rows } = await next.execute(snapshot);
              if (rows.length === 0) break;

              await take(table, rows);
            }

            await sql`close each_row`.execute(snapshot);
          }
        }),

    // Only PostgreSQL can touch its files, and it reuses the space in its own time.
    async purge() {},

    async close() {
      await Promise.all([notices.close(), writer.destroy(), reader.destroy()]);
    },
  };
}

async function tableNames(database: Sql): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema()`.execute(database);

  return rows.map(({ name }) => name);
}

/** Shuts out the writers of every other process for the length of a transaction. */
class LockingDriver extends PostgresDriver {
  override async beginTransaction(connection: Connection): Promise<void> {
    try {
      await connection.executeQuery(CompiledQuery.raw(BEGIN));
    } catch (error) {
      await this.rollbackTransaction(connection);
      throw error;
    }
  }

  override async commitTransaction(connection: Connection): Promise<void> {
    await super.commitTransaction(connection).catch((error: unknown) => {
      throw error instanceof StorageFault ? new ApiError(503, COMMIT_UNKNOWN) : error;
    });
  }

  /** It fails only on a lost connection, which has rolled back already. */
  override async rollbackTransaction(connection: Connection): Promise<void> {
    await super.rollbackTransaction(connection).catch(() => {});
  }
}
