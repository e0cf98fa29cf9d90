import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { openView } from '../../e2e/support/page.ts';
import type { Load } from '../feeder/traffic.ts';
import type { Rig } from './rig.ts';

/** Drives the console as a person would, through its documented routes and attributes. */

/** The figures on a link, such as its evictions, are brought up to date once a second. */
const LINK_STATS_MS = 1200;

export async function openConsole({ page, url }: Rig, route: string): Promise<void> {
  await page.goto(new URL(route, url).href);

  await page
    .locator('[data-link][data-state="live"]')
    .filter({ hasNotText: 'catching up' })
    .first()
    .waitFor();
}

/** An empty page on a server's origin, for a floor. */
export async function openBarePage(page: Page, address: URL): Promise<void> {
  await page.goto(address.href);
  await page.evaluate(() => document.body.replaceChildren());
}

/** Waits until so many requests are open. Every view shows that count. */
export async function untilOpenRequests(page: Page, count: number): Promise<void> {
  await page.evaluate((selector) => probes.shown(selector), `[data-open-decisions="${count}"]`);
}

/**
 * Sends a load as fast as the console will take it. A request for a decision goes last, and shows
 * when all has been taken in. Returns how long that took, in ms.
 */
export async function flood(rig: Rig, load: Load, count: number): Promise<number> {
  const requests = await rig.feeder.prepare(load, count);
  const startedAt = performance.now();

  await Promise.all([rig.feeder.release(), untilOpenRequests(rig.page, requests)]);
  return performance.now() - startedAt;
}

/** How many events the console has taken in: those that it holds, and those that it evicted. */
export async function countEvents(page: Page): Promise<number> {
  await sleep(LINK_STATS_MS);
  await openView(page, 'Activity');
  const held = await page.locator('[data-total]').getAttribute('data-total');

  await openView(page, 'Settings');
  await page.getByText('Evicted', { exact: true }).first().waitFor();
  const evicted = /\bevents: ([\d,]+)/.exec(await page.getByRole('main').innerText())?.[1] ?? '0';

  return Number(held) + Number(evicted.replaceAll(',', ''));
}

export async function checkNothingDropped({ page, feeder }: Rig): Promise<void> {
  const [arrived, sent] = [await countEvents(page), await feeder.delivered()];
  assert.equal(arrived, sent, `${arrived} of ${sent} events arrived.`);

  assert.equal(await page.getByText('were never stored').count(), 0, 'The journal fell behind.');
}
