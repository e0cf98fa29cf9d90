import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { openView } from '../e2e/support/page.ts';
import { startDemo } from '../mock-server/index.ts';
import { serve } from '../server/serve.ts';
import { resolveOptions } from '../server/settings/options.ts';
import { buildPageIfNeeded } from './lib/build.js';
import { findChromium, QUIET_ARGUMENTS } from './lib/chromium.js';
import { ROOT } from './lib/run.js';

// Plays the demo and saves the manual's pictures.

const FOLDER = join(ROOT, 'docs', 'screenshots');
const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 360, height: 740 };

/** Long enough for the demo's sessions and threads to have done something. */
const WARM_UP_MS = 20_000;

/** Long enough for a graph to settle and a new request to stop pulsing. */
const SETTLE_MS = 3500;

interface Picture {
  name: string;
  /** The view's name in the navigation. */
  view: string;
  viewport?: typeof DESKTOP;
  prepare?: (page: Page) => Promise<void>;
}

const PICTURES: Picture[] = [
  { name: 'overview', view: 'Overview' },
  { name: 'decisions', view: 'Decisions' },
  { name: 'decisions-phone', view: 'Decisions', viewport: PHONE },
  { name: 'fleet', view: 'Fleet' },
  { name: 'tasks', view: 'Tasks' },
  { name: 'session', view: 'Sessions', prepare: open('[data-session]', /Guest checkout/) },
  { name: 'thread', view: 'Threads', prepare: open('[data-thread]', /Population/) },
  { name: 'proofs', view: 'Proofs', prepare: open('main button', /revoked/i) },
  // Last, since they empty the queue of its deploys.
  { name: 'deploys', view: 'Decisions', prepare: showDeploys },
  { name: 'trends', view: 'Decisions', prepare: showTrends },
];

function open(selector: string, text: RegExp): (page: Page) => Promise<void> {
  return (page) => page.locator(selector, { hasText: text }).getByText(text).first().click();
}

/** The demo deploys nothing until someone approves. */
async function showDeploys(page: Page): Promise<void> {
  const production = page.locator('article', { hasText: /Deploy .* to production/ }).first();
  const qa = page.locator('article', { hasText: /Deploy .* to QA/ }).first();

  await production.getByLabel('Type the target').fill('shop.acme.example');

  for (const card of [production, qa]) {
    await page.waitForTimeout(SETTLE_MS);
    await card.getByRole('button', { name: 'Approve', exact: true }).click();
    await card.getByText('Approved by').waitFor();
  }

  await openView(page, 'Deploys');
  await page.locator('[data-deploy][data-status="completed"]').nth(1).waitFor({ timeout: 90_000 });
}

async function showTrends(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Show charts' }).click();
  await page.getByRole('figure', { name: 'Time to a decision' }).scrollIntoViewIfNeeded();
}

async function take(
  page: Page,
  { name, view, viewport = DESKTOP, prepare }: Picture,
): Promise<void> {
  await page.setViewportSize(viewport);

  // Following links keeps the engine running, as a reload would not.
  await openView(page, view);
  await prepare?.(page);

  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: join(FOLDER, `${name}.png`) });

  console.log(`docs/screenshots/${name}.png`);
}

buildPageIfNeeded();
await mkdir(FOLDER, { recursive: true });

const server = await serve(resolveOptions({ demo: true, port: 0 }, {}, {}), {
  env: {},
  log: () => {},
  startDemo,
});
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGUMENTS });

try {
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.goto(server.url);
  await page.waitForTimeout(WARM_UP_MS);

  for (const picture of PICTURES) await take(page, picture);
} finally {
  await browser.close();
  await server.close();
}
