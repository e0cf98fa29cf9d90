import type { Config } from '../../src/model/config.ts';
import type { Backends } from '../backends.ts';
import { openSqlite } from '../db/sqlite.ts';
import { openStorage } from '../db/storage.ts';
import type { Environment } from '../environment.ts';
import type { Parts } from '../parts.ts';
import { ServerSecret } from '../secret.ts';
import type { Options } from '../settings/options.ts';
import { backendName } from './scope.ts';
import { RequestStore } from './store.ts';

/** A deadline shows well within a second. */
const SETTLE_EVERY_MS = 250;

/** Opens the database and this server's requests in it. The demo's are held in memory. */
export async function openStore(
  options: Options,
  backends: Backends,
  { guardrails, graymatter }: Config,
  env: Environment,
  parts: Parts,
): Promise<RequestStore> {
  const { database, secret } = backends.demo
    ? { database: await openSqlite(undefined), secret: new ServerSecret() }
    : await openStorage(options, env);

  parts.add(database);

  const store = new RequestStore({
    database,
    secret,
    guardrails,
    hasOutsideBus: ![undefined, 'built-in'].includes(graymatter?.profile),
    now: () => options.now ?? Date.now(),
    backendNames: {
      graymatter: backendName(backends.bus?.name, options.now),
      swarmd: backendName(backends.swarmd?.name, options.now),
    },
  });

  parts.repeat(SETTLE_EVERY_MS, () => store.settleDue());
  return store;
}
