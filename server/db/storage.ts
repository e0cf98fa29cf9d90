import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { type AccessKeys, createKeys, KeyFile, loadKeys } from '../access/keys.ts';
import type { Environment } from '../environment.ts';
import { loadSecret, SECRET_FILE, ServerSecret } from '../secret.ts';
import { UserError } from '../userError.ts';
import type { Database } from './database.ts';
import { readFact, writeFact } from './facts.ts';
import { refuseIfPostgres } from './postgresMark.ts';
import { openSqlite } from './sqlite.ts';

/** Where a server keeps its data: in PostgreSQL if `database` is given, and else in the folder. */
export interface Place {
  dataDir: string;
  database?: string | undefined;
}

export interface Storage {
  database: Database;
  secret: ServerSecret;
}

/** The public half of the signing key, if that came from `SWARMDECK_SECRET`. */
const PUBLIC_KEY = 'public key';

/** The access keys, encrypted, for servers that share no folder. */
const ACCESS_KEYS = 'access keys';

const SHORTEST_SECRET = 32;

export async function openDatabase({ dataDir, database }: Place): Promise<Database> {
  if (database === undefined) return openSqlite(dataDir);
  return (await import('./postgres.ts')).openPostgres(database);
}

/** Opens the database, with the secret that it was made with. */
export async function openStorage(place: Place, env: Environment): Promise<Storage> {
  if (place.database === undefined) refuseIfPostgres(place.dataDir);

  const database = await openDatabase(place);

  try {
    return { database, secret: await secretFor(database, place.dataDir, env) };
  } catch (error) {
    await database.close();
    throw error;
  }
}

export async function accessKeysOf(storage: Storage, dataDir: string): Promise<AccessKeys> {
  const { database, secret } = storage;
  const isInFolder = database.kind === 'sqlite' && !(await readFact(database.sql, ACCESS_KEYS));
  if (isInFolder) return loadKeys(dataDir);

  const stored = await factOr(database, ACCESS_KEYS, secret.encrypt(JSON.stringify(createKeys())));
  return v.parse(v.pipe(v.string(), v.parseJson(), KeyFile), secret.decrypt(stored));
}

/** What a database that came from a folder must hold to stand without that folder. */
export function sharedFacts(secret: ServerSecret, keys: AccessKeys): Record<string, string> {
  return { [PUBLIC_KEY]: secret.publicKey, [ACCESS_KEYS]: secret.encrypt(JSON.stringify(keys)) };
}

async function secretFor(
  database: Database,
  dataDir: string,
  env: Environment,
): Promise<ServerSecret> {
  const given = env.SWARMDECK_SECRET?.trim();
  const file = join(dataDir, SECRET_FILE);
  const mayUseFile = database.kind === 'sqlite' && !(await readFact(database.sql, PUBLIC_KEY));

  if (!given && mayUseFile) return loadSecret(dataDir);

  if (!given || given.length < SHORTEST_SECRET) {
    throw new UserError(
      `This database needs SWARMDECK_SECRET: at least ${SHORTEST_SECRET} random characters, the same for every server and command. For a new database, make one with: openssl rand -hex 32`,
      1,
    );
  }

  const secret = new ServerSecret(given);
  const isInFile = mayUseFile && existsSync(file);
  const expected = isInFile
    ? (await loadSecret(dataDir)).publicKey
    : await factOr(database, PUBLIC_KEY, secret.publicKey);

  if (secret.publicKey === expected) return secret;

  throw new UserError(
    `SWARMDECK_SECRET is not the secret that this database was made with. ${isInFile ? `That one is in ${file}.` : 'Give every server and command the same one.'}`,
    1,
  );
}

/** Stores `first` unless the fact has a value, so that servers that start together agree. */
async function factOr(database: Database, name: string, first: string): Promise<string> {
  return (
    (await readFact(database.sql, name)) ??
    database.write(async ({ sql }) => {
      const value = (await readFact(sql, name)) ?? first;

      await writeFact(sql, name, value);
      return value;
    })
  );
}
