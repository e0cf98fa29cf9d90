import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasRunningServer } from '../server/agents/localServer.ts';
import { copyDatabase } from '../server/db/copy.ts';
import { markAsPostgres } from '../server/db/postgresMark.ts';
import { accessKeysOf, openDatabase, sharedFacts } from '../server/db/storage.ts';
import { SECRET_FILE } from '../server/secret.ts';
import { UserError } from '../server/userError.ts';
import { LOCAL_SERVERS_FOLDER } from '../src/protocol/agentToken.ts';
import { administer, adminOptions, checkHasData, withAdminFlags } from './admin.ts';
import { createCommand } from './arguments.ts';

export async function runMove(args: string[]): Promise<number> {
  const command = withAdminFlags(createCommand('swarmdeck move', []))
    .description(
      'Copy all that is in --data-dir, which may be a backup, into the empty PostgreSQL database at --database. The folder is kept.',
    )
    .parse(args, { from: 'user' });

  const options = await adminOptions(command);
  const { dataDir } = options;

  if (!options.database) throw new UserError('Say where to with --database postgres://…');
  checkHasData(dataDir);

  if (await hasRunningServer(dataDir)) {
    throw new UserError(
      `Stop the server on ${dataDir} first, or what it stores next is left behind.`,
      1,
    );
  }

  await administer(
    command,
    async (source) => {
      const facts = sharedFacts(source.secret, await accessKeysOf(source, dataDir));
      const target = await openDatabase(options);
      const rows = await copyDatabase(source.database, target, facts).finally(() => target.close());

      // No server has run on a backup, which stays as it is so that it can be restored again.
      if (existsSync(join(dataDir, LOCAL_SERVERS_FOLDER))) markAsPostgres(dataDir);

      const secret = process.env.SWARMDECK_SECRET?.trim()
        ? 'this SWARMDECK_SECRET'
        : `SWARMDECK_SECRET set to what is in ${join(dataDir, SECRET_FILE)}`;

      source.print(
        { rows },
        `Moved. Start each server with the same --database, and with ${secret}.`,
      );
    },
    { ...options, database: undefined },
  );

  return 0;
}
