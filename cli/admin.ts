import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { ApiError } from '../server/apiError.ts';
import type { Database } from '../server/db/database.ts';
import { refuseIfPostgres } from '../server/db/postgresMark.ts';
import { DATABASE_FILE } from '../server/db/sqlite.ts';
import { openStorage } from '../server/db/storage.ts';
import type { ServerSecret } from '../server/secret.ts';
import { checkSettings } from '../server/settings/check.ts';
import { readConfigFile } from '../server/settings/configFile.ts';
import { type Options, resolveOptions } from '../server/settings/options.ts';
import { UserError } from '../server/userError.ts';
import { toOption } from './arguments.ts';

/* What the commands for administrators share. They work on the database, beside any running server. */

const FLAGS = [
  { usage: '--data-dir <folder>', help: "The server's data folder; default ~/.swarmdeck" },
  { usage: '--database <url>', help: "The server's PostgreSQL; needs SWARMDECK_SECRET" },
  { usage: '--config <file.json>', help: "The server's config file, if that names either" },
  { usage: '--json', help: 'Print JSON' },
];

interface Flags {
  dataDir?: string;
  database?: string;
  config?: string;
  json?: true;
}

export interface AdminContext {
  options: Options;
  database: Database;
  secret: ServerSecret;
  /** Prints `result` with `--json`, and otherwise `text`. */
  print(result: unknown, text: string): void;
}

/** Adds the shared flags, which may then come before or after a subcommand's name. */
export function withAdminFlags(command: Command): Command {
  for (const flag of FLAGS) command.addOption(toOption(flag));
  return command.configureHelp({ showGlobalOptions: true });
}

/** The server's options, as a parsed command gives them. */
export async function adminOptions(command: Command): Promise<Options> {
  const { dataDir, database, config } = command.optsWithGlobals<Flags>();

  const flags = checkSettings(
    { ...(dataDir !== undefined && { dataDir }), ...(database !== undefined && { database }) },
    (key) => (key === 'database' ? '--database' : '--data-dir'),
  );

  return resolveOptions(
    flags,
    config === undefined ? {} : await readConfigFile(config),
    process.env,
  );
}

/** Opens the database that a parsed command names, for as long as `work` takes. */
export async function administer(
  command: Command,
  work: (context: AdminContext) => Promise<void>,
  given?: Options,
): Promise<void> {
  const { json } = command.optsWithGlobals<Flags>();
  const options = given ?? (await adminOptions(command));

  const { database, secret } = await openStorage(options, process.env);

  try {
    await work({
      options,
      database,
      secret,
      print: (result, text) => console.log(json ? JSON.stringify(result) : text),
    });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    throw new UserError(error.message, error.status === 400 ? 2 : 1);
  } finally {
    await database.close();
  }
}

/** Opening a folder would make a new database there, and a mistyped name would pass unnoticed. */
export function checkHasData(dataDir: string): void {
  refuseIfPostgres(dataDir);

  if (existsSync(join(dataDir, DATABASE_FILE))) return;
  throw new UserError(`There is no ${DATABASE_FILE} in ${dataDir}. Check --data-dir.`, 1);
}
