import type { SchemaModule } from 'kysely';

export interface AuditTables {
  /** One chain for the whole database. `entry` and `content` are JSON. */
  audit: {
    n: number;
    hash: string;
    /** The request that it is about, with its backend. */
    subject: string | null;
    entry: string;
    content: string | null;
  };
}

export async function createAudit(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('audit')
    .addColumn('n', 'bigint', (column) => column.primaryKey())
    .addColumn('hash', 'text', (column) => column.notNull())
    .addColumn('subject', 'text')
    .addColumn('entry', 'text', (column) => column.notNull())
    .addColumn('content', 'text')
    .execute();

  await schema.createIndex('audit_by_subject').on('audit').column('subject').execute();
}
