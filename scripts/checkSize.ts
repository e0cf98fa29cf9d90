import { subscribe } from 'node:diagnostics_channel';
import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import * as v from 'valibot';
import { events, startDaemon, startDemo, startGrayMatter } from '../mock-server/index.ts';
import { serve } from '../server/serve.ts';
import { resolveOptions } from '../server/settings/options.ts';
import { buildPageIfNeeded } from './lib/build.js';
import { findChromium, QUIET_ARGUMENTS } from './lib/chromium.js';
import { ROOT } from './lib/run.js';

// Opens the overview in a browser, with a bus, a daemon and one open request, and adds up the
// scripts that the server was asked for. A reading of the import graph would miss workers, and lazy
// code that loads at once. Nostr and Chio are not in it: they load for a relay and for a proof.

const LIMIT_KB = 200;

/** The page has finished loading when it has asked for no new script for this long. */
const QUIET_MS = 1500;

const RequestStart = v.object({
  request: v.object({ url: v.pipe(v.string(), v.endsWith('.js')) }),
});

async function scriptsOfFirstView(): Promise<string[]> {
  const scripts = new Set<string>();

  subscribe('http.server.request.start', (message) => {
    if (v.is(RequestStart, message)) scripts.add(message.request.url);
  });

  const bus = await startGrayMatter({ replay: 1 });
  const daemon = await startDaemon({ seeded: true });
  bus.publish(events.deployRequest());

  const dataDir = await mkdtemp(join(tmpdir(), 'swarmdeck-size-'));
  const settings = { graymatter: { url: bus.url }, swarmd: daemon.url, port: 0, dataDir };
  const env = { SWARMDECK_SWARMD_TOKEN: daemon.token };
  const server = await serve(resolveOptions(settings, {}, env), { env, log: () => {}, startDemo });
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGUMENTS });

  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    await page.locator('[data-link="graymatter"][data-state="live"]').first().waitFor();
    await page.locator('[data-link="swarmd"][data-state="live"]').first().waitFor();

    for (let seen = 0; seen < scripts.size; await sleep(QUIET_MS)) seen = scripts.size;
  } finally {
    await browser.close();
    await server.close();
    await Promise.all([bus.close(), daemon.close(), rm(dataDir, { recursive: true })]);
  }

  return [...scripts];
}

function print(bytes: number, label: string): void {
  console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${label}`);
}

buildPageIfNeeded();

let total = 0;

for (const script of await scriptsOfFirstView()) {
  const { size } = statSync(join(ROOT, 'dist', `${script}.gz`));

  total += size;
  print(size, script);
}

print(total, `gzipped, for the first view (limit ${LIMIT_KB} kB)`);

process.exitCode = total <= LIMIT_KB * 1000 ? 0 : 1;
