import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Fails with each rule that axe finds broken, and the elements that break it. */
export async function expectAccessible(page: Page) {
  // The page has no frames, and the default mode opens a second tab to gather their results.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();

  const found = violations.map(({ id, help, nodes }) => ({
    rule: `${id}: ${help}`,
    elements: nodes.map(({ html, failureSummary }) => `${html}\n${failureSummary}`),
  }));

  expect(found).toEqual([]);
}
