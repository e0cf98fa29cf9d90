import type { SchemaModule } from 'kysely';

export interface AgentTables {
  /** One row for each agent token. The token itself is never stored. */
  agent_tokens: { hash: string; name: string; owner: string | null; created_at: number };
}

export async function createAgentTokens(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('agent_tokens')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull().unique())
    .addColumn('owner', 'text')
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .execute();
}
