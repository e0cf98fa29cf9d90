import type { Browser, Page } from '@playwright/test';
import { events } from '../mock-server/index.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect, expectLink } from './support/index.ts';
import { buttonOf } from './support/page.ts';

async function untilEngineEnds(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const types = async () =>
    (await session.send('Target.getTargets')).targetInfos.map((t) => t.type);

  await expect.poll(types).not.toContain('shared_worker');
}

/** Keeps everyone else from reading the journal, for as long as the page stays where it is. */
function lockJournal(page: Page) {
  return page.evaluate(async () => {
    const opening = indexedDB.open('swarmdeck');
    await new Promise((resolve) => opening.addEventListener('success', resolve));

    const store = opening.result.transaction('chunks', 'readwrite').objectStore('chunks');
    const keepBusy = () => store.count().addEventListener('success', keepBusy);
    keepBusy();
  });
}

test('a reload shows the last screen before the journal is read, and approves nothing until it is current', async ({
  page,
  context,
  browser,
  withBus,
}) => {
  const { bus, deck } = await withBus();
  const [open, denied] = [events.deployRequest(), events.deployRequest()];
  const approve = buttonOf(cardOf(page, open), 'Approve');

  for (const request of [open, denied]) bus.publish(request);
  await expect(page.locator('[data-open-decisions]')).toHaveAttribute('data-open-decisions', '2');
  await expect(approve).toBeEnabled();

  await page.goto(deck.at('config.json'));
  await untilEngineEnds(browser);
  bus.publish(events.denial(denied));

  const locker = await context.newPage();
  await locker.goto(deck.at('config.json'));
  await lockJournal(locker);

  await page.goto(deck.at('decisions'));
  await expect(page.locator('[data-open-decisions]')).toHaveText(/at least 2/);
  await expectLink(page, 'graymatter', 'connecting');
  await expect(approve).toBeDisabled();
  expect(await page.evaluate(() => Object.keys(localStorage))).not.toContain('swarmdeck.snapshot');

  await locker.close();
  await expect(page.locator('[data-open-decisions]')).toHaveAttribute('data-open-decisions', '1');
  await expect(approve).toBeEnabled();
});
