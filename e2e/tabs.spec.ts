import type { Locator, Page } from '@playwright/test';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { startRelay } from '../mock-server/nostr/index.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect, expectLink } from './support/index.ts';
import { buttonOf, openView, storedIn } from './support/page.ts';

const openCount = (tab: Page) => tab.locator('[data-open-decisions]');

/** Other tabs' answers move the card, which turns its buttons off, so look and press in one step. */
async function deny(card: Locator, reason: string) {
  const pressIfOn = (button: HTMLElement) => {
    const isOn = button.ariaDisabled !== 'true';
    if (isOn) button.click();
    return isOn;
  };

  await card.getByLabel('Reason').fill(reason);

  // The last tab may wait for all the others, so only the test's own limit applies.
  await expect.poll(() => buttonOf(card, 'Deny').evaluate(pressIfOn), { timeout: 0 }).toBe(true);
}

test('ten tabs hold one connection per source and can all decide, whichever of them close', {
  tag: '@soak',
}, async ({ context, keep, serve }) => {
  test.slow();

  const [bus, daemon, relay] = await Promise.all([
    keep(startGrayMatter()),
    keep(startDaemon()),
    keep(startRelay()),
  ]);

  const env = { SWARMDECK_SWARMD_TOKEN: daemon.token };
  const deck = await serve({ graymatter: bus.url, swarmd: daemon.url, relay: [relay.url], env });
  const asks = Array.from({ length: 10 }, () => daemon.askRunPermission());
  const tabs: Page[] = [];

  for (const { id } of asks) {
    const tab = await context.newPage();

    await tab.goto(deck.at(`decisions/${id}`));
    for (const source of ['graymatter', 'swarmd', 'didactyl']) await expectLink(tab, source);

    tabs.push(tab);
  }

  // The tabs read the bus from the server, which has a stream of its own from the daemon too.
  await expect
    .poll(() => [bus.connections(), daemon.connections(), relay.connectionCount])
    .toEqual([1, 2, 1]);

  // The tab that started the engine goes first, and a topic would not send this twice.
  await deny(cardOf(tabs[0], asks[0]), 'Tab 0');
  await asks[0].answer;
  await Promise.all([tabs[0].close(), bus.publish(events.deployRequest())]);

  await Promise.all(
    tabs.slice(1).map((tab, index) => deny(cardOf(tab, asks[index + 1]), `Tab ${index + 1}`)),
  );

  const answers = await Promise.all(asks.map((ask) => ask.answer));
  expect(answers.map(({ message }) => message)).toEqual(asks.map((_, index) => `Tab ${index}`));

  await expect(openCount(tabs[9])).toHaveAttribute('data-open-decisions', '1');
});

test('a link is mended after a cut and on resuming, while the page’s own timers never fire', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus({}, { watch: false });

  await page.evaluate(() => {
    const newest = Number(setTimeout(() => {}));
    for (let id = 0; id <= newest; id += 1) clearTimeout(id);

    Object.assign(window, { setTimeout: () => 0, setInterval: () => 0 });
  });

  bus.cut();
  await expect(page.getByRole('contentinfo')).toContainText('1 gap');

  // A phone's socket is often half-open when the page comes back.
  bus.stall();
  await page.evaluate(() => document.dispatchEvent(new Event('resume')));
  await expect(page.getByRole('contentinfo')).toContainText('2 gaps');

  bus.publish(events.deployRequest());
  await expect(page).toHaveTitle(/^\(1\)/);
});

test('with no shared worker each tab connects for itself, and a reload shows each request once', async ({
  page,
  context,
  withBus,
}) => {
  await context.addInitScript(() => Reflect.deleteProperty(window, 'SharedWorker'));

  const { bus, deck } = await withBus();
  const other = await context.newPage();

  await other.goto(deck.at('decisions'));
  await expectLink(other, 'graymatter');

  const [denied, waiting] = [events.deployRequest(), events.protectedCommand()];
  for (const request of [denied, waiting]) bus.publish(request);

  await cardOf(other, waiting).waitFor();
  bus.publish(events.denial(denied));
  await expect(cardOf(page, denied)).toHaveAttribute('data-state', 'denied');

  await expect
    .poll(async () => (await storedIn(page)).match(/swarm\.deploy\.denied/g)?.length)
    .toBe(2);

  await page.reload();
  await expect(cardOf(page, waiting)).toHaveAttribute('data-state', 'pending');
  await expect(openCount(page)).toHaveAttribute('data-open-decisions', '1');
});

test('a journal that is erased in one tab does not stay on show in another, or come back', async ({
  page,
  context,
  withBus,
}) => {
  const { bus, deck } = await withBus();
  const event = page.locator('[data-activity="erased"]');

  await openView(page, 'Activity');
  bus.publish(events.deployRequest({ eventId: 'erased' }));
  await expect(event).toBeVisible();
  await page.getByRole('button', { name: 'Rewind' }).click();
  await expect(page.locator('[data-travel="journal"]')).toBeVisible();

  const other = await context.newPage();
  await other.goto(deck.at('settings'));
  await other.getByRole('button', { name: 'Erase' }).click();
  await other.getByRole('dialog').getByRole('button', { name: 'Erase' }).click();

  await expect(page.locator('[data-travel]')).toHaveCount(0);
  await expect(event).toHaveCount(0);

  await page.reload();
  bus.publish(events.deployRequest({ eventId: 'later' }));
  await expect(page.locator('[data-activity="later"]')).toBeVisible();
  await expect(event).toHaveCount(0);
});
