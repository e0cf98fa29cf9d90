import type { SchemaModule } from 'kysely';

export interface StandingTables {
  /**
   * One row for each open request that offers a standing approval. It stays if one is granted, until
   * that ends, and is deleted otherwise.
   */
  standing_approvals: {
    backend: string;
    request_id: string;
    /** The hash of the token that asked, so that a new token of the same name inherits nothing. */
    token_hash: string;
    session: string;
    /** A keyed hash of the unmasked call and its working folder. */
    fingerprint: string;
    /** Null until it is granted. */
    expires_at: number | null;
    /** Null where it covers the exact call. */
    folder: string | null;
    /** The id of the named person who granted it. It holds only while they may approve. */
    person: string | null;
    uses: number;
  };
}

export async function createStandingApprovals(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('standing_approvals')
    .addColumn('backend', 'text', (column) => column.notNull())
    .addColumn('request_id', 'text', (column) => column.notNull())
    .addColumn('token_hash', 'text', (column) => column.notNull())
    .addColumn('session', 'text', (column) => column.notNull())
    .addColumn('fingerprint', 'text', (column) => column.notNull())
    .addColumn('expires_at', 'bigint')
    .addColumn('folder', 'text')
    .addColumn('person', 'text')
    .addColumn('uses', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('standing_approvals_key', ['backend', 'request_id'])
    .execute();

  await schema
    .createIndex('standing_approvals_by_session')
    .on('standing_approvals')
    .columns(['session', 'token_hash'])
    .execute();
}
