import { fork } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Remote, wrap } from 'comlink';
import { launch, scratchHome } from '../../e2e/support/command.ts';
import type { SettingsInput } from '../../server/settings/schema.ts';
import { endpointOf } from '../feeder/endpoint.ts';
import type { Feeder } from '../feeder/main.ts';
import { type Tab, withBrowser } from './browser.ts';

/** Three processes on loopback sockets: the feeder, the built server, and a browser. */
export interface Rig extends Tab {
  feeder: Remote<Feeder>;
  /** The console's address. */
  url: string;
}

/** The server is given the feeder's bus, unless the settings name a daemon. */
export function withRig<Result>(
  settings: Pick<SettingsInput, 'watch' | 'swarmd'>,
  use: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  return withFeeder(async (feeder) => {
    const bus = settings.swarmd ? {} : { graymatter: await feeder.busUrl() };

    return withServer({ ...bus, ...settings }, (url) =>
      withBrowser(async (tab) => {
        // The printed address holds the access key, which the server swaps for a cookie.
        await tab.page.request.get(url);
        return use({ ...tab, feeder, url: new URL('/', url).href });
      }),
    );
  });
}

export async function withFeeder<Result>(
  use: (feeder: Remote<Feeder>) => Promise<Result>,
): Promise<Result> {
  const child = fork(new URL('../feeder/main.ts', import.meta.url), { serialization: 'advanced' });

  try {
    return await use(wrap<Feeder>(endpointOf(child)));
  } finally {
    child.kill();
  }
}

async function withServer<Result>(
  settings: SettingsInput,
  use: (url: string) => Promise<Result>,
): Promise<Result> {
  const home = await scratchHome();
  const config = join(home.path, 'config.json');
  await writeFile(config, JSON.stringify({ port: 0, ...settings }));

  const server = launch(['--config', config], home);

  try {
    return await use(await server.ready());
  } finally {
    await server.close();
    await home.close();
  }
}
