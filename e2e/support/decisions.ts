import type { Locator, Page } from '@playwright/test';
import {
  type Account,
  type Daemon,
  type DaemonOptions,
  type GrayMatter,
  type GrayMatterOptions,
  startDaemon,
  startGrayMatter,
} from '../../mock-server/index.ts';
import type { TestServerOptions } from '../../server/testing/startServer.ts';
import { test as base, expectLink, type TestServer } from './index.ts';
import { buttonOf } from './page.ts';

interface Consoles {
  /** Starts a daemon and a console on it. The page is not opened. */
  withDaemon: (
    options?: DaemonOptions,
    settings?: TestServerOptions,
  ) => Promise<{ daemon: Daemon; deck: TestServer }>;
  /** Starts a bus and a console on it, and has the page listening at `/decisions`. */
  withBus: (
    options?: Partial<GrayMatterOptions> & { as?: Account },
    settings?: TestServerOptions,
  ) => Promise<{ bus: GrayMatter; deck: TestServer }>;
}

export const test = base.extend<Consoles>({
  withDaemon: ({ keep, serve }, use) =>
    use(async (options, settings) => {
      const daemon = await keep(startDaemon({ version: 'newest', ...options }));
      const env = { SWARMDECK_SWARMD_TOKEN: daemon.token };

      return { daemon, deck: await serve({ swarmd: daemon.url, env, ...settings }) };
    }),

  withBus: ({ keep, serve, page }, use) =>
    use(async ({ as: account, ...options } = {}, settings = {}) => {
      const bus = await keep(startGrayMatter({ requireSignIn: Boolean(account), ...options }));
      const env = account && { SWARMDECK_GRAYMATTER_TOKEN: bus.tokenFor() };
      const deck = await serve({ graymatter: bus.url, env, ...settings });

      await page.goto(deck.at('decisions'));
      if (account) await signIn(page, account);
      await expectLink(page, 'graymatter');

      return { bus, deck };
    }),
});

export async function signIn(page: Page, { username, password }: Account) {
  await page.getByLabel('User name').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

/** A request's card or, once it has left the queue, its entry in the history. */
export function cardOf(page: Page, request: { id: string } | { correlationId: string }) {
  const id = 'correlationId' in request ? request.correlationId : request.id;
  return page.locator(`[data-decision="${id}"]`);
}

/** The card of the request that a program has made. */
export async function cardFor(page: Page, asker: { id(): Promise<string> }) {
  return page.locator(`[data-request="${await asker.id()}"]`);
}

export async function deny(card: Locator, reason: string) {
  await card.getByLabel('Reason').fill(reason);
  await buttonOf(card, 'Deny').click();
}

/** Keeps a page's votes from the server until `release`. Call it before the page is opened. */
export async function holdVotes(page: Page) {
  let [arrive, release] = [() => {}, () => {}];
  const held = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });

  // A shared worker's requests are beyond the reach of `route`.
  await page.addInitScript(() => Reflect.deleteProperty(window, 'SharedWorker'));
  await page.context().route('**/votes', async (route) => {
    arrive();
    await released;
    await route.continue();
  });

  return { held, release };
}
