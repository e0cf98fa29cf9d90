import type { SchemaModule } from 'kysely';

export interface RequestTables {
  /** Single values, such as the public half of the signing key. */
  facts: { name: string; value: string };

  /** One row for each request. `record` is the truth, and the other columns only find it. */
  requests: {
    backend: string;
    id: string;
    /** Counts every change to any request, so that a reader can resume. */
    version: number;
    thread: string;
    state: string;
    token: string | null;
    /** 1 while it waits for a person. */
    open: number;
    /** 1 while it is open, has a standing alarm, or has an answer or an approval in play. */
    active: number;
    due_at: number | null;
    /** When it closed, or else when it arrived. History is in this order. */
    sorted_at: number;
    /** The environment of a deploy that ran or may have. A later migration adds it. */
    deployed_to: string | null;
    search: string;
    /** The unmasked request, encrypted, while it is open. */
    original: string | null;
    record: string;
  };

  /** The index of `src/decisions/busEvents.ts`. `short_key` is `indexable(key)`. */
  request_keys: { backend: string; key: string; short_key: string; request_id: string };
}

export async function createRequests(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('facts')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute();

  // The large columns come last: SQLite reads a row only as far as it needs.
  await schema
    .createTable('requests')
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('version', 'bigint', (column) => column.notNull().unique())
    .addColumn('thread', 'text', (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .addColumn('token', 'text')
    .addColumn('open', 'integer', (column) => column.notNull())
    .addColumn('active', 'integer', (column) => column.notNull())
    .addColumn('due_at', 'bigint')
    .addColumn('sorted_at', 'bigint', (column) => column.notNull())
    .addColumn('search', 'text', (column) => column.notNull())
    .addColumn('original', 'text')
    .addColumn('record', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('requests_key', ['backend', 'id'])
    .execute();

  const indexes = {
    requests_by_thread: ['thread'],
    requests_by_time: ['sorted_at', 'version'],
    requests_by_token: ['token', 'open'],
    requests_active: ['active', 'version'],
    requests_due: ['due_at'],
  };

  for (const [name, columns] of Object.entries(indexes)) {
    await schema.createIndex(name).on('requests').columns(columns).execute();
  }

  await schema
    .createTable('request_keys')
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('key', 'text', (column) => column.notNull())
    .addColumn('short_key', 'text', (column) => column.notNull())
    .addColumn('request_id', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('request_keys_key', ['backend', 'short_key'])
    .execute();

  await schema.createIndex('request_keys_by_id').on('request_keys').column('request_id').execute();
}
