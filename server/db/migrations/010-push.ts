import type { SchemaModule } from 'kysely';

export interface PushTables {
  /** Browsers that asked to be told of requests. */
  push_subscriptions: {
    /** A keyed hash of its address. */
    id: string;
    /** The sign-in that made it: a device's id, or the hash of the full access key. */
    session: string;
    /** The bus topics that its person could read when the page was last opened, as JSON. */
    topics: string;
    /** Its address and keys, encrypted. */
    subscription: string;
    created_at: number;
  };
}

export async function createPush(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('push_subscriptions')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('session', 'text', (column) => column.notNull())
    .addColumn('topics', 'text', (column) => column.notNull())
    .addColumn('subscription', 'text', (column) => column.notNull())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .execute();
}
