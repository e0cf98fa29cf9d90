import type { AccessKey, Role } from '../../src/model/people.ts';
import type { Database, Sql, Write } from '../db/database.ts';

/** What happened to whom. It holds no secret. */
export type PeopleChange =
  | { type: 'person-added' | 'role-changed'; person: string; role: Role }
  | { type: 'person-removed' | 'link-made'; person: string }
  | { type: 'device-added' | 'device-removed'; person: string; id: string; label: string }
  | { type: 'passkey-added' | 'passkey-removed'; person: string; id: string; label: string }
  | { type: 'key-switched'; key: AccessKey; isOn: boolean };

/** Runs in the transaction of the change, so that what it writes stands or falls with that. */
export type PeopleListener = (write: Write, change: PeopleChange, by: string) => Promise<void>;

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
  readonly #listeners: PeopleListener[] = [];

  constructor(database: Database) {
    this.database = database;
  }

  listen(listener: PeopleListener): void {
    this.#listeners.push(listener);
  }

  edit<Result>(by: string, work: (edit: Edit) => Promise<Result>): Promise<Result> {
    return this.database.write((write) =>
      work({
        sql: write.sql,
        report: async (change) => {
          for (const listener of this.#listeners) await listener(write, change, by);
          write.changed('people');
        },
      }),
    );
  }
}
