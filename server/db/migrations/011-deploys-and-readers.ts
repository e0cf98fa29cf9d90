import type { SchemaModule } from 'kysely';

export interface ReaderTables {
  /** The cards that people have on screen. A row lapses unless its tab renews it. */
  readers: {
    /** The backends of the server that the tab talks to. */
    backends: string;
    name: string;
    page: string;
    /** The requests' ids, as JSON. */
    requests: string;
    seen_at: number;
  };
}

export async function createDeploysAndReaders(schema: SchemaModule): Promise<void> {
  await schema.alterTable('requests').addColumn('deployed_to', 'text').execute();

  await schema
    .createIndex('requests_deployed')
    .on('requests')
    .columns(['deployed_to', 'sorted_at', 'version'])
    .execute();

  await schema
    .createTable('readers')
    .addColumn('backends', 'text', (column) => column.notNull())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('page', 'text', (column) => column.notNull())
    .addColumn('requests', 'text', (column) => column.notNull())
    .addColumn('seen_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('readers_key', ['name', 'page'])
    .execute();
}
