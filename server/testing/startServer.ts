import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Demo, startDemo } from '../../mock-server/index.ts';
import type { Environment } from '../environment.ts';
import { serve } from '../serve.ts';
import { checkSettings } from '../settings/check.ts';
import { resolveOptions } from '../settings/options.ts';
import type { SettingsInput } from '../settings/schema.ts';
import { databaseFor, TEST_SECRET } from './database.ts';

export interface TestServerOptions extends SettingsInput {
  /** Credentials and the like. Nothing of the real environment gets through. */
  env?: Environment;
  pageFolder?: string;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** The real server in this process, on a free port and with a scratch home. */
export async function startServer({ env: given, pageFolder, ...settings }: TestServerOptions) {
  const home = await mkdtemp(join(tmpdir(), 'swarmdeck-home-'));
  const env = { HOME: home, SWARM_HOME: join(home, '.swarm'), ...given };
  const lines: string[] = [];
  let demo: Demo | undefined;

  const deps = {
    env,
    pageFolder,
    log: (line: string) => lines.push(line),
    async startDemo() {
      demo = await startDemo();
      return demo;
    },
  };

  const options = resolveOptions({}, checkSettings({ port: 0, ...settings }, String), env);

  options.database ??= await databaseFor(options.dataDir);
  if (options.database) Object.assign(env, { SWARMDECK_SECRET: TEST_SECRET, ...given });

  let server = await serve(options, deps);

  const { url, readOnlyUrl, localUrl } = server;
  const key = new URL(url).searchParams.get('key');
  const port = Number(new URL(localUrl).port);

  return {
    url,
    readOnlyUrl,
    localUrl,
    key,
    port,
    home,
    dataDir: options.dataDir,
    /** What the server printed. */
    lines,
    /** The demo's backends, if it is playing. */
    demo,

    /** The running server's database. */
    database: () => server.store.deps.database,

    /** The address of a route such as `fleet?q=x`, with the access key if one is needed. */
    at(route = '') {
      const address = new URL(route.replace(/^\//, ''), localUrl);
      if (key) address.searchParams.set('key', key);
      return address.href;
    },

    /** Stops, runs `whileDown`, and starts again on the same port and folder, with any `changed` settings. */
    async restart(whileDown?: () => unknown, changed: SettingsInput = {}) {
      await server.close();
      await whileDown?.();

      const again = checkSettings({ ...settings, ...changed, port }, String);
      server = await serve({ ...resolveOptions({}, again, env), database: options.database }, deps);
    },

    async close() {
      await server.close();
      await rm(home, { recursive: true, force: true });
    },
  };
}
