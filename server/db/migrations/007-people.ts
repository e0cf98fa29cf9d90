import type { SchemaModule } from 'kysely';
import type { Role } from '../../../src/model/people.ts';

export interface PeopleTables {
  /** `id` tells a person from an earlier one of the same name. `owner` has no row. */
  people: { name: string; id: string; role: Role; created_at: number };

  /** Links that sign one browser in. A spent one is kept for a while, to say that it is spent. */
  invitations: { hash: string; person: string; expires_at: number; used_at: number | null };

  /** Browsers that are signed in. `hash` is of the secret in the cookie. */
  devices: {
    id: string;
    hash: string;
    person: string;
    label: string;
    created_at: number;
    /** Until then, the link that signed it in stands in for a passkey. */
    invited_until: number;
  };

  passkeys: {
    /** The credential's id, in base64url. */
    id: string;
    person: string;
    /** The device that made it. */
    device: string;
    label: string;
    /** A COSE key, in base64url. */
    public_key: string;
    /** The host name that it was made for. */
    rp_id: string;
    counter: number;
    created_at: number;
  };

  /** Challenges that a passkey has answered, until they would have expired. */
  spent_challenges: { challenge: string; expires_at: number };
}

export async function createPeople(schema: SchemaModule): Promise<void> {
  await schema
    .createTable('people')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('role', 'text', (column) => column.notNull())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .execute();

  await schema
    .createTable('invitations')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('person', 'text', (column) => column.notNull())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .addColumn('used_at', 'bigint')
    .execute();

  await schema
    .createTable('devices')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('person', 'text', (column) => column.notNull())
    .addColumn('label', 'text', (column) => column.notNull())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .addColumn('invited_until', 'bigint', (column) => column.notNull())
    .execute();

  await schema
    .createTable('passkeys')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('person', 'text', (column) => column.notNull())
    .addColumn('device', 'text', (column) => column.notNull())
    .addColumn('label', 'text', (column) => column.notNull())
    .addColumn('public_key', 'text', (column) => column.notNull())
    .addColumn('rp_id', 'text', (column) => column.notNull())
    .addColumn('counter', 'bigint', (column) => column.notNull())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .execute();

  await schema
    .createTable('spent_challenges')
    .addColumn('challenge', 'text', (column) => column.primaryKey())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .execute();
}
