import type { AccessKey, Role } from '../../src/model/people.ts';
import { AuditTrail } from '../audit/trail.ts';
import type { Database, Sql } from '../db/database.ts';
import type { ServerSecret } from '../secret.ts';

/** What happened to whom. It holds no secret. */
export type PeopleChange =
  | { type: 'person-added' | 'role-changed'; person: string; role: Role }
  | { type: 'person-removed' | 'link-made'; person: string }
  | { type: 'device-added' | 'device-removed'; person: string; id: string; label: string }
  | { type: 'passkey-added' | 'passkey-removed'; person: string; id: string; label: string }
  | { type: 'key-switched'; key: AccessKey; isOn: boolean };

/** One transaction that changes people. */
export interface Edit {
  sql: Sql;
  report(change: PeopleChange): Promise<void>;
}

/** Who is named for a change made with a command, by someone who can read the data folder. */
export const BY_COMMAND = '(command line)';

/** Every change to people, their devices and passkeys, and the access keys goes through here. */
export class PeopleChanges {
  readonly database: Database;
  readonly #audit: AuditTrail;

  constructor(database: Database, secret: ServerSecret) {
    this.database = database;
    this.#audit = new AuditTrail(database, secret);
  }

  edit<Result>(by: string, work: (edit: Edit) => Promise<Result>): Promise<Result> {
    return this.database.write((write) =>
      work({
        sql: write.sql,
        report: async ({ type, ...details }) => {
          await this.#audit.append(write.sql, { type, by, details });
          write.changed('people');
        },
      }),
    );
  }
}
