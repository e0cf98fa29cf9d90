import type { SchemaModule } from 'kysely';

export interface OutboxTables {
  /** Who is told of a backend's requests. Whichever server stores a change queues it for them all. */
  recipients: {
    /** Never an address, which is often a secret. */
    id: string;
    backend: string;
    /** The events that it wants, with a comma between. */
    events: string;
    /** When a server that can reach it last ran. */
    seen_at: number;
  };

  /** Messages that have yet to be sent. Their words are taken from the request as they leave. */
  outbox: {
    id: string;
    recipient: string;
    backend: string;
    request_id: string;
    event: string;
    /** When it was first due. */
    made_at: number;
    /** A sender claims a message by putting this off. */
    due_at: number;
    attempts: number;
  };
}

export async function createOutbox(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('recipients')
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('events', 'text', (column) => column.notNull())
    .addColumn('seen_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('recipients_key', ['backend', 'id'])
    .execute();

  await schema
    .createTable('outbox')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('recipient', 'text', (column) => column.notNull())
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('request_id', 'text', (column) => column.notNull())
    .addColumn('event', 'text', (column) => column.notNull())
    .addColumn('made_at', 'bigint', (column) => column.notNull())
    .addColumn('due_at', 'bigint', (column) => column.notNull())
    .addColumn('attempts', 'integer', (column) => column.notNull())
    .execute();

  await schema.createIndex('outbox_due').on('outbox').columns(['recipient', 'due_at']).execute();
  await schema.createIndex('outbox_by_request').on('outbox').column('request_id').execute();
}
