import type { SchemaModule } from 'kysely';

export interface BuiltInBusTables {
  /** The token that first used each agent id or instance id. */
  agent_ids: { log: number; id: string; token: string };

  /** The Agent Directory. `fields` is what its maker sent, masked, as JSON. */
  agent_records: {
    log: number;
    id: string;
    name: string;
    /** Null for a record that a person made. */
    token: string | null;
    created_at: number;
    modified_at: number;
    fields: string;
  };

  /** The agents' queues: which entries of the log are for whom. */
  deliveries: {
    log: number;
    seq: number;
    /** An instance, or an agent for whichever of its instances comes first. */
    recipient: string;
    event_id: string;
    expires_at: number;
    /** The instance that it was sent to. */
    taker: string | null;
    /** 1 once it need not be sent again. */
    settled: number;
  };
}

export async function createBuiltInBus(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('agent_ids')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('token', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('agent_ids_key', ['log', 'id'])
    .execute();

  await schema
    .createTable('agent_records')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('token', 'text')
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .addColumn('modified_at', 'bigint', (column) => column.notNull())
    .addColumn('fields', 'text', (column) => column.notNull())
    .execute();

  await schema
    .createTable('deliveries')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('seq', 'bigint', (column) => column.notNull())
    .addColumn('recipient', 'text', (column) => column.notNull())
    .addColumn('event_id', 'text', (column) => column.notNull())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .addColumn('taker', 'text')
    .addColumn('settled', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('deliveries_key', ['seq', 'log', 'recipient'])
    .execute();

  const indexes = [
    ['agent_records_by_name', 'agent_records', ['name']],
    ['agent_records_by_token', 'agent_records', ['token']],
    ['agent_records_by_age', 'agent_records', ['created_at', 'id']],
    ['deliveries_by_recipient', 'deliveries', ['recipient', 'seq']],
    ['deliveries_by_event', 'deliveries', ['event_id']],
    ['deliveries_due', 'deliveries', ['expires_at']],
  ] as const;

  for (const [name, table, columns] of indexes) {
    await schema
      .createIndex(name)
      .on(table)
      .columns([...columns])
      .execute();
  }
}
