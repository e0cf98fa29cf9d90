import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LOCAL_SERVERS_FOLDER } from '../../src/protocol/agentToken.ts';
import type { Database } from '../db/database.ts';
import { markAsPostgres } from '../db/postgresMark.ts';
import { errorCode, errorMessage } from '../userError.ts';

/** Leaves this server's address and local token in the data folder, until it is closed. */
export async function announceLocally(
  dataDir: string,
  server: { url: string; token: string },
  databaseKind: Database['kind'],
  log: (line: string) => void,
): Promise<{ close(): Promise<void> }> {
  const { pid } = process;
  const folder = join(dataDir, LOCAL_SERVERS_FOLDER);
  const file = join(folder, `${pid}-${new URL(server.url).port}.json`);

  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (databaseKind === 'postgres') markAsPostgres(dataDir);

    for (const name of await readdir(folder)) {
      if (hasEnded(Number.parseInt(name, 10))) await rm(join(folder, name), { force: true });
    }

    await writeFile(file, `${JSON.stringify({ ...server, pid })}\n`, { mode: 0o600 });
  } catch (error) {
    log(`Agents on this machine need SWARMDECK_URL and SWARMDECK_TOKEN: ${errorMessage(error)}`);
  }

  return { close: () => rm(file, { force: true }).catch(() => {}) };
}

/** Whether a server on this machine is using the data folder. */
export async function hasRunningServer(dataDir: string): Promise<boolean> {
  const names = await readdir(join(dataDir, LOCAL_SERVERS_FOLDER)).catch(() => []);
  return names.some((name) => name.endsWith('.json') && !hasEnded(Number.parseInt(name, 10)));
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
