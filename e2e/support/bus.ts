import type { Page } from '@playwright/test';
import { type GrayMatter, startGrayMatter } from '../../mock-server/index.ts';
import { test as base, expectLink } from './index.ts';

interface Fixtures {
  bus: GrayMatter;
  /** Opens a route on a console that hears only `bus`, and waits until it is listening. */
  visit: (route: string, settings?: { readOnly?: boolean; now?: string }) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  bus: async ({ keep }, use) => use(await keep(startGrayMatter())),

  visit: ({ page, bus, serve }, use) =>
    use(async (route, settings) => {
      const deck = await serve({ graymatter: bus.url, ...settings });

      await page.goto(deck.at(route));
      await expectLink(page, 'graymatter');

      return page;
    }),
});
