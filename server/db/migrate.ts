import type { SchemaModule } from 'kysely';
import type { Database, Kind, Sql } from './database.ts';
import { writeFact } from './facts.ts';
import { createRequests } from './migrations/001-requests.ts';
import { createAgentTokens } from './migrations/002-agents.ts';
import { createHttpRequests } from './migrations/003-http-requests.ts';
import { createOutbox } from './migrations/004-outbox.ts';
import { createLog } from './migrations/005-log.ts';
import { createStandingApprovals } from './migrations/006-standing.ts';
import { createPeople } from './migrations/007-people.ts';
import { createBuiltInBus } from './migrations/008-built-in-bus.ts';
import { createAudit } from './migrations/009-audit.ts';
import { createPush } from './migrations/010-push.ts';
import { createDeploysAndReaders } from './migrations/011-deploys-and-readers.ts';
import { createEventSummaries } from './migrations/012-event-summaries.ts';
import { createSearchIndex } from './searchIndex.ts';

/** In order. A released migration never changes: add another. */
const MIGRATIONS: ((schema: SchemaModule, sql: Sql, kind: Kind) => Promise<void>)[] = [
  createRequests,
  createAgentTokens,
  createHttpRequests,
  createOutbox,
  createLog,
  createStandingApprovals,
  createPeople,
  createBuiltInBus,
  createAudit,
  createPush,
  (_schema, sql, kind) => createSearchIndex(sql, kind),
  createDeploysAndReaders,
  (schema, sql, kind) => createEventSummaries(schema, sql, kind === 'postgres'),
];

/** Brings the database up to date in one transaction, so that servers may start together. */
export async function migrate(database: Database): Promise<void> {
  // An up-to-date database is not written to, so that it opens on a full disk.
  if ((await versionOf(database, database.sql)) === MIGRATIONS.length) return;

  await database.write(async ({ sql }) => {
    for (const migration of MIGRATIONS.slice(await versionOf(database, sql))) {
      await migration(sql.schema, sql, database.kind);
    }

    await writeFact(sql, 'schema', String(MIGRATIONS.length));
  });
}

async function versionOf(database: Database, sql: Sql): Promise<number> {
  if (!(await database.tableNames(sql)).includes('facts')) return 0;

  const { value } = await sql
    .selectFrom('facts')
    .select('value')
    .where('name', '=', 'schema')
    .executeTakeFirstOrThrow();

  if (Number(value) > MIGRATIONS.length) throw new Error('a newer Swarmdeck wrote it');
  return Number(value);
}
