import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import type Axe from 'axe-core';

declare const axe: typeof Axe;

const SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Fails with each rule that axe finds broken, and the elements that break it. */
export async function expectAccessible(page: Page) {
  // Loading axe costs more than a scan, so a page does it once.
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(SOURCE);

  expect(await page.evaluate(findViolations)).toEqual([]);
}

/** Runs in the page. */
async function findViolations() {
  const { violations } = await axe.run({ resultTypes: ['violations'] });

  return violations.map(({ id, help, nodes }) => ({
    rule: `${id}: ${help}`,
    elements: nodes.map(({ html, failureSummary }) => `${html}\n${failureSummary}`),
  }));
}
