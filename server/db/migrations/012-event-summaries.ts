import { type QueryExecutorProvider, type SchemaModule, sql } from 'kysely';

export interface SearchTables {
  /** What a stretch of the log may hold, so that a search can pass over most of it. */
  event_summaries: {
    log: number;
    first_seq: number;
    last_seq: number;
    /** The range of the events' own times. */
    earliest: number;
    latest: number;
    /** The words that a search finds in these events, and that their stored entries do not spell. */
    unspelled: string;
    /** A Bloom filter of their text. */
    bits: Uint8Array;
  };
}

export async function createEventSummaries(
  schema: SchemaModule,
  database: QueryExecutorProvider,
  isPostgres: boolean,
): Promise<void> {
  await schema
    .createTable('event_summaries')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('first_seq', 'bigint', (column) => column.notNull())
    .addColumn('last_seq', 'bigint', (column) => column.notNull())
    .addColumn('earliest', 'bigint', (column) => column.notNull())
    .addColumn('latest', 'bigint', (column) => column.notNull())
    .addColumn('unspelled', 'text', (column) => column.notNull())
    .addColumn('bits', isPostgres ? 'bytea' : 'blob', (column) => column.notNull())
    .addPrimaryKeyConstraint('event_summaries_key', ['log', 'first_seq', 'last_seq'])
    .execute();

  // Left uncompressed, so that one byte can be read without the others.
  if (isPostgres) {
    await sql`alter table event_summaries alter bits set storage external`.execute(database);
  }
}
