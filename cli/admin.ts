import type { Command } from 'commander';
import { ApiError } from '../server/apiError.ts';
import type { Database } from '../server/db/database.ts';
import { openSqlite } from '../server/db/sqlite.ts';
import { loadSecret, type ServerSecret } from '../server/secret.ts';
import { checkSettings } from '../server/settings/check.ts';
import { readConfigFile } from '../server/settings/configFile.ts';
import { type Options, resolveOptions } from '../server/settings/options.ts';
import { UserError } from '../server/userError.ts';
import { toOption } from './arguments.ts';

/* What the commands for administrators share. They work on the database, beside any running server. */

const FLAGS = [
  { usage: '--data-dir <folder>', help: "The server's data folder; default ~/.swarmdeck" },
  { usage: '--config <file.json>', help: "The server's config file, if that names the folder" },
  { usage: '--json', help: 'Print JSON' },
];

interface Flags {
  dataDir?: string;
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

/** Opens the database that a parsed command names, for as long as `work` takes. */
export async function administer(
  command: Command,
  work: (context: AdminContext) => Promise<void>,
): Promise<void> {
  const { dataDir, config, json } = command.optsWithGlobals<Flags>();

  const flags = checkSettings(dataDir === undefined ? {} : { dataDir }, () => '--data-dir');
  const file = config === undefined ? {} : await readConfigFile(config);
  const options = resolveOptions(flags, file, process.env);

  const secret = await loadSecret(options.dataDir);
  const database = await openSqlite(options.dataDir);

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
