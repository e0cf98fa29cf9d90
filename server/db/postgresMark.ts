import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../userError.ts';

const MARK_FILE = 'uses-postgres';

/** Records in a server's data folder that its data is in PostgreSQL from now on. */
export function markAsPostgres(dataDir: string): void {
  const file = join(dataDir, MARK_FILE);
  if (!existsSync(file)) writeFileSync(file, '', { mode: 0o600, flush: true });
}

/** What such a folder holds is out of date, and a change there would reach no server. */
export function refuseIfPostgres(dataDir: string): void {
  const file = join(dataDir, MARK_FILE);
  if (!existsSync(file)) return;

  throw new UserError(
    `The server on ${dataDir} keeps its data in PostgreSQL, and not in that folder. Give this command the server's --database or --config, and its SWARMDECK_SECRET. To go back to the folder, which lacks every change since, delete ${file}.`,
    1,
  );
}
