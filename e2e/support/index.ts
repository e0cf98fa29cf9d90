import {
  type BrowserContext,
  type BrowserContextOptions,
  test as base,
  expect,
  type Page,
} from '@playwright/test';
import { findLightChromium, QUIET_ARGUMENTS } from '../../scripts/lib/chromium.js';
import {
  startServer,
  type TestServer,
  type TestServerOptions,
} from '../../server/testing/startServer.ts';

export { expect } from '@playwright/test';
export { expectAccessible } from './accessibility.ts';
export { expectLink } from './page.ts';
export type { TestServer };

interface Closable {
  close(): unknown;
}

interface Fixtures {
  /** Closes something when the test ends: `const daemon = await keep(startDaemon())`. */
  keep: <Thing extends Closable>(thing: Thing | Promise<Thing>) => Promise<Thing>;
  /** Starts the server with a config file's settings: `await serve({ swarmd: daemon.url })`. */
  serve: (options: TestServerOptions) => Promise<TestServer>;
  /** A page in a browser of its own, as another person would have. */
  openBrowser: (options?: BrowserContextOptions) => Promise<Page>;
  /** Starts the server, and opens a route of it on a plain-HTTP origin, which has no WebCrypto. */
  openInsecure: (route: string, options: TestServerOptions) => Promise<Page>;
  /** Uncaught errors and breaches of the security policy. */
  pageErrors: string[];
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from its pattern.
  keep: async ({}, use) => {
    const kept: Closable[] = [];

    await use(async (thing) => {
      const ready = await thing;
      kept.unshift(ready);
      return ready;
    });

    for (const thing of kept) await thing.close();
  },

  serve: ({ keep }, use) => use((options) => keep(startServer(options))),

  // It needs `keep` so as to be judged first, while the servers are still up.
  pageErrors: [
    async ({ context, keep: _keep }, use) => {
      const errors: string[] = [];
      collectErrors(context, errors);

      await use(errors);
      expect(errors, 'errors in the page').toEqual([]);
    },
    { auto: true },
  ],

  openBrowser: ({ browser, keep, pageErrors }, use) =>
    use(async (options) => {
      const context = await keep(browser.newContext(options));
      collectErrors(context, pageErrors);
      return context.newPage();
    }),

  openInsecure: ({ playwright, keep, serve, pageErrors }, use) =>
    use(async (route, options) => {
      const { port, key } = await serve({ ...options, publicUrl: 'http://deck.test' });

      // Any name but localhost makes an origin insecure. This one leads to our own server.
      const args = [...QUIET_ARGUMENTS, `--host-resolver-rules=MAP deck.test 127.0.0.1:${port}`];
      const browser = await keep(
        playwright.chromium.launch({ executablePath: findLightChromium(), args }),
      );
      const page = await browser.newPage();
      collectErrors(page.context(), pageErrors);

      await page.goto(`http://deck.test/${route}?key=${key}`);
      expect(await page.evaluate(() => crypto.subtle ?? crypto.randomUUID)).toBeUndefined();

      return page;
    }),
});

function collectErrors(context: BrowserContext, errors: string[]) {
  context.on('weberror', (event) => errors.push(event.error().stack ?? event.error().message));

  context.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) errors.push(message.text());
  });
}
