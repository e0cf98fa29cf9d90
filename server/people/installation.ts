import * as v from 'valibot';
import { type Guardrails, guardrailsSchema } from '../../src/model/config.ts';
import { OWNER } from '../../src/model/people.ts';
import type { AccessKeys } from '../access/keys.ts';
import { hashOf } from '../access/secrets.ts';
import type { Database } from '../db/database.ts';
import { readFact, writeFact } from '../db/facts.ts';
import { BY_COMMAND, type PeopleChanges } from './changes.ts';
import { shutOut } from './devices.ts';

/* What a server notes about itself as it starts. It writes only if something has changed. */

const CONSOLE_URL = 'console url';
const GUARDRAILS = 'guardrails';
const FULL_KEY_HASH = 'full key hash';

/** Lets a command print links to this server. */
export function noteConsoleUrl(database: Database, url: string): Promise<void> {
  return note(database, CONSOLE_URL, url);
}

/** Lets a command tell agents what the policy is, with no config file at hand. */
export function notePolicy(database: Database, guardrails: Guardrails): Promise<void> {
  return note(database, GUARDRAILS, JSON.stringify(guardrails));
}

export async function lastPolicy({ sql }: Database): Promise<Guardrails> {
  return v.parse(guardrailsSchema, JSON.parse((await readFact(sql, GUARDRAILS)) ?? '{}'));
}

export function lastConsoleUrl({ sql }: Database): Promise<string | undefined> {
  return readFact(sql, CONSOLE_URL);
}

/** The owner's devices were let in by the full key, so replacing that key signs them out. */
export async function noteKeys(changes: PeopleChanges, { full }: AccessKeys): Promise<void> {
  const before = await readFact(changes.database.sql, FULL_KEY_HASH);
  if (before === hashOf(full)) return;

  await changes.edit(BY_COMMAND, async (edit) => {
    if (before !== undefined) await shutOut(edit, OWNER);
    await writeFact(edit.sql, FULL_KEY_HASH, hashOf(full));
  });
}

async function note(database: Database, name: string, value: string): Promise<void> {
  if ((await readFact(database.sql, name)) === value) return;

  // A server must start on a full disk, so that people can see what is wrong.
  await database.write(({ sql }) => writeFact(sql, name, value)).catch(() => {});
}
