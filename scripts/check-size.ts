import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import * as v from 'valibot';
import { resolveOptions } from '../cli/options/options.ts';
import { serve } from '../cli/serve.ts';
import { buildPageIfNeeded } from './lib/build.js';
import { findChromium, QUIET_ARGUMENTS } from './lib/chromium.js';
import { ROOT } from './lib/run.js';

// Opens the overview in a browser, with a bus and a daemon, and adds up the scripts that the server
// was asked for. A reading of the import graph would miss workers, and lazy code that loads at once.

const LIMIT_KB = 160;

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

  const options = resolveOptions({ demo: true, port: 0 }, {}, {});
  const server = await serve(options, { env: {}, log: () => {} });
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGUMENTS });

  try {
    const page = await browser.newPage();

    // Nostr's code loads only for those who have a relay, so it is left out.
    await page.route('**/config.json', async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, didactyl: {} } });
    });

    await page.goto(server.url);
    await page.locator('[data-link="graymatter"][data-state="live"]').first().waitFor();
    await page.locator('[data-link="swarmd"][data-state="live"]').first().waitFor();

    for (let seen = 0; seen < scripts.size; await sleep(QUIET_MS)) seen = scripts.size;
  } finally {
    await browser.close();
    await server.close();
  }

  return [...scripts];
}

buildPageIfNeeded();

const scripts = await scriptsOfFirstView();
let total = 0;

for (const script of scripts) {
  const kilobytes = gzipSync(readFileSync(join(ROOT, 'dist', script))).length / 1000;
  total += kilobytes;
  console.log(`${kilobytes.toFixed(1).padStart(7)} kB  ${script}`);
}

console.log(
  `${total.toFixed(1).padStart(7)} kB  gzipped, for the first view; limit ${LIMIT_KB} kB`,
);
process.exitCode = total <= LIMIT_KB ? 0 : 1;
