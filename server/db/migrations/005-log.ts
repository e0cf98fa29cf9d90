import { type SchemaModule, sql } from 'kysely';

export interface LogTables {
  /** One row for each bus that this database has a log of. */
  logs: {
    id: number;
    backend: string;
    /** Random, so that a reader can tell this log from one in another database. */
    name: string;
    /** The newest sequence number, which never goes back. */
    head: number;
    bytes: number;
    /** Entries up to this number may have been deleted for their age or for room. */
    pruned: number;
  };

  events: {
    log: number;
    seq: number;
    /** When it arrived. For a broker's backlog, its own timestamp. */
    at: number;
    /** Empty for an entry that is about the log itself. */
    topic: string;
    id: string | null;
    parent: string | null;
    /** Its `correlationId`. Only rows with an `audience` are indexed by it. */
    thread: string | null;
    /** Set on the newest entry of its kind, such as an agent's heartbeat. A snapshot has them all. */
    slot: string | null;
    /** The name of the agent token that sent it, on the built-in bus. */
    token: string | null;
    /** If set, the only token that may read it. */
    audience: string | null;
    bytes: number;
    sealed_until: number | null;
    /** The frame before masking, encrypted, for agents that resume. */
    sealed: string | null;
    /** A `LogEntry` as JSON. Null once it has been erased. */
    entry: string | null;
  };

  /** The agent that each instance last said it belongs to. */
  instance_agents: { log: number; instance: string; agent: string };

  /** Whose each ValkyrAI token is, by a keyed hash of the token. `identity` is JSON. */
  bus_identities: { hash: string; at: number; identity: string };

  /** Which server listens to an outside bus, and how far it has got. */
  listeners: {
    log: number;
    server: string;
    lease_until: number;
    heard_at: number;
    unbroken_since: number;
    /** 1 if the broker keeps what is published while nobody listens. */
    durable: number;
  };
}

export async function createLog(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('logs')
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('backend', 'text', (column) => column.notNull().unique())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('head', 'bigint', (column) => column.notNull())
    .addColumn('bytes', 'bigint', (column) => column.notNull())
    .addColumn('pruned', 'bigint', (column) => column.notNull())
    .execute();

  await schema
    .createTable('events')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('seq', 'bigint', (column) => column.notNull())
    .addColumn('at', 'bigint', (column) => column.notNull())
    .addColumn('topic', 'text', (column) => column.notNull())
    .addColumn('id', 'text')
    .addColumn('parent', 'text')
    .addColumn('thread', 'text')
    .addColumn('slot', 'text')
    .addColumn('token', 'text')
    .addColumn('audience', 'text')
    .addColumn('bytes', 'integer', (column) => column.notNull())
    .addColumn('sealed_until', 'bigint')
    .addColumn('sealed', 'text')
    .addColumn('entry', 'text')
    .addPrimaryKeyConstraint('events_key', ['log', 'seq'])
    .execute();

  const partialIndexes = {
    events_by_id: ['id', 'log'],
    events_by_parent: ['parent', 'log'],
    events_by_slot: ['slot', 'log', 'seq'],
    events_sealed: ['sealed_until'],
  } as const;

  for (const [name, columns] of Object.entries(partialIndexes)) {
    await schema
      .createIndex(name)
      .on('events')
      .columns([...columns])
      .where(sql.ref(columns[0]), 'is not', null)
      .execute();
  }

  await schema
    .createIndex('private_events_by_thread')
    .on('events')
    .columns(['thread', 'seq'])
    .where(sql.ref('audience'), 'is not', null)
    .execute();

  await schema
    .createTable('instance_agents')
    .addColumn('log', 'integer', (column) => column.notNull())
    .addColumn('instance', 'text', (column) => column.notNull())
    .addColumn('agent', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('instance_agents_key', ['log', 'instance'])
    .execute();

  await schema
    .createTable('bus_identities')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('at', 'bigint', (column) => column.notNull())
    .addColumn('identity', 'text', (column) => column.notNull())
    .execute();

  await schema
    .createTable('listeners')
    .addColumn('log', 'integer', (column) => column.primaryKey())
    .addColumn('server', 'text', (column) => column.notNull())
    .addColumn('lease_until', 'bigint', (column) => column.notNull())
    .addColumn('heard_at', 'bigint', (column) => column.notNull())
    .addColumn('unbroken_since', 'bigint', (column) => column.notNull())
    .addColumn('durable', 'integer', (column) => column.notNull())
    .execute();
}
