import type { SchemaModule } from 'kysely';

export interface HttpRequestTables {
  /** What the server needs of a request made over HTTP while its asker may come back for it. */
  http_requests: {
    backend: string;
    id: string;
    /** A keyed hash of the unmasked content. */
    fingerprint: string;
    /** The asker's salt, encrypted. */
    salt: string | null;
    /** The row is deleted at this time. */
    keep_until: number;
    /** Null with no lease, and once the request is settled. */
    lease: 'held' | 'quiet' | 'lapsed' | null;
    /** When the asker last waited, by the real clock. */
    heard_at: number;
  };
}

export async function createHttpRequests(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('http_requests')
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('fingerprint', 'text', (column) => column.notNull())
    .addColumn('salt', 'text')
    .addColumn('keep_until', 'bigint', (column) => column.notNull())
    .addColumn('lease', 'text')
    .addColumn('heard_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('http_requests_key', ['backend', 'id'])
    .execute();

  for (const column of ['lease', 'keep_until']) {
    await schema
      .createIndex(`http_requests_by_${column}`)
      .on('http_requests')
      .column(column)
      .execute();
  }
}
