import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { KEYS_FILE } from '../server/access/keys.ts';
import { copyDatabase } from '../server/db/copy.ts';
import { openSqlite } from '../server/db/sqlite.ts';
import { SECRET_FILE } from '../server/secret.ts';
import { errorMessage, UserError } from '../server/userError.ts';
import {
  type AdminContext,
  administer,
  adminOptions,
  checkHasData,
  withAdminFlags,
} from './admin.ts';
import { createCommand } from './arguments.ts';

export async function runBackup(args: string[]): Promise<number> {
  const command = withAdminFlags(createCommand('swarmdeck backup', []))
    .description("Copy a server's data to a new folder. The server may go on running.")
    .argument('<folder>', 'Where to put the backup; it must not exist yet')
    .parse(args, { from: 'user' });

  const folder = resolve(command.args[0] ?? '');
  if (existsSync(folder)) throw new UserError(`${folder} exists already. Name a new folder.`, 1);

  const options = await adminOptions(command);
  if (options.database === undefined) checkHasData(options.dataDir);

  await administer(
    command,
    async (context) => {
      const rows = await backUp(context, folder).catch((error: unknown) => {
        throw new UserError(`No backup was made. ${errorMessage(error)}`, 1);
      });

      const advice = existsSync(join(folder, SECRET_FILE))
        ? 'It holds the secret and the access keys, so keep it private.'
        : 'Restoring it needs the same SWARMDECK_SECRET, which is not in it.';

      context.print({ folder, rows }, `Backed up to ${folder}. ${advice}`);
    },
    options,
  );

  return 0;
}

/** A backup is a data folder. It gets its name only once it is whole. */
async function backUp(
  { database, options }: AdminContext,
  folder: string,
): Promise<Record<string, number>> {
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.unfinished-`);

  try {
    const copy = await openSqlite(draft);
    const rows = await copyDatabase(database, copy)
      .finally(() => copy.purge())
      .finally(() => copy.close());

    for (const name of database.kind === 'sqlite' ? [SECRET_FILE, KEYS_FILE] : []) {
      const file = join(options.dataDir, name);
      if (!existsSync(file)) continue;

      await writeFile(join(draft, name), await readFile(file), { mode: 0o600, flush: true });
    }

    await rename(draft, folder);
    return rows;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
