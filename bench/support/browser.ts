import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from '@playwright/test';
import { findChromium, QUIET_ARGUMENTS } from '../../scripts/lib/chromium.js';
import { bundle } from './bundle.ts';

/** Far longer than a step, or a browser's whole work, should take. A broken run must not hang. */
const STEP_LIMIT_MS = 60_000;
const BROWSER_LIMIT_MS = 600_000;

export interface Tab {
  browser: Browser;
  page: Page;
}

/** A new browser with a profile on disk. A private window would keep the journal in memory. */
export async function withBrowser<Result>(use: (tab: Tab) => Promise<Result>): Promise<Result> {
  const profile = await mkdtemp(join(tmpdir(), 'swarmdeck-bench-'));

  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    args: QUIET_ARGUMENTS,
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    // The floors start workers from text, which the console's policy forbids.
    bypassCSP: true,
  });

  const limit = setTimeout(() => context.close({ reason: 'It took too long.' }), BROWSER_LIMIT_MS);

  try {
    context.setDefaultTimeout(STEP_LIMIT_MS);
    await context.addInitScript(await bundle('probes.ts'));

    const browser = context.browser();
    const [page] = context.pages();
    if (!browser || !page) throw new Error('The browser did not open.');

    return await use({ browser, page });
  } finally {
    clearTimeout(limit);
    await context.close();
    await rm(profile, { recursive: true, force: true });
  }
}
