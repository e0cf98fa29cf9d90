import type { Page } from '@playwright/test';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { test as base, expect, expectAccessible } from './support/index.ts';
import { buttonOf, downloaded, navigate, press } from './support/page.ts';

const test = base.extend<{ bus: Awaited<ReturnType<typeof startGrayMatter>> }>({
  bus: async ({ page, serve, keep }, use) => {
    const bus = await keep(startGrayMatter());

    await page.goto((await serve({ graymatter: bus.url })).at('activity'));
    await bus.subscribed();
    await use(bus);
  },
});

const notice = (eventId: string, fields = {}, from = 'codex') =>
  events.event('audit.notice', events.agent(from), { eventId, ...fields });

const listed = (page: Page) =>
  expect.poll(() =>
    page
      .locator('[data-activity]')
      .evaluateAll((rows) => rows.map((row) => row.getAttribute('data-activity'))),
  );

test('the feed lists newest first, pauses, and opens an event as it came', async ({
  page,
  bus,
}) => {
  await expect(page.getByText('No events yet')).toBeVisible();

  const hostile = { note: '<img src=x onerror=alert(1)>', apiToken: 'PLANTED-0123456789' };
  bus.publish(notice('second', { at: Date.now() - 1000, data: hostile }));
  bus.publish(notice('first', { at: Date.now() - 5000 }));
  await listed(page).toEqual(['second', 'first']);

  await page.getByRole('button', { name: 'Pause' }).click();
  bus.publish(notice('third'));
  await expect(page.getByText('paused, 1 newer')).toBeVisible();
  await listed(page).toEqual(['second', 'first']);

  await page.getByRole('button', { name: 'Resume' }).click();
  await listed(page).toEqual(['third', 'second', 'first']);
  await expect(page.locator('[data-total]')).toHaveAttribute('data-total', '3');

  await page.locator('[data-activity="second"]').click();
  const detail = page.getByRole('region', { name: 'Event' });
  await expect(detail).toContainText('"note": "<img src=x onerror=alert(1)>"');
  await expect(detail.locator('[data-mark="mask"]').first()).toBeVisible();
  expect(await page.content()).not.toContain('PLANTED');
  await expectAccessible(page);

  await page.goBack();
  await expect(detail).toBeHidden();

  await test.step('a thousand arrivals do not move the row being read', async () => {
    // Closing the event gave the focus back to its row, which holds the list still.
    await press(page, 'Resume');
    await expect(buttonOf(page, 'Pause')).toBeVisible();

    const start = Date.now() - 120_000;
    for (let index = 0; index < 300; index += 1)
      bus.publish(notice(`e${index}`, { at: start + index }));
    await expect(page.locator('[data-total]')).toHaveAttribute('data-total', '303');

    await page.locator('[data-activity="e295"]').hover();
    await page.mouse.wheel(0, 3200);

    const read = page.locator('[data-activity="e195"]');
    await expect(read).toBeInViewport();
    await read.hover();
    const before = await read.boundingBox();

    for (let index = 0; index < 1000; index += 1) bus.publish(notice(`later${index}`));
    await expect(page.getByText('paused, 1,000 newer')).toBeVisible();

    expect(await read.boundingBox()).toEqual(before);
    expect(await page.locator('[data-activity]').count()).toBeLessThan(60);
  });
});

test('filters live in the address, and the export holds what matches', async ({ page, bus }) => {
  bus.publish(notice('plain', { at: Date.now() - 100_000 }));
  bus.publish(
    notice('discount', { at: Date.now() - 2000, data: { offer: '50%25 & more' } }, 'valor'),
  );
  bus.publish(events.event('task.failed', events.agent('codex'), { eventId: 'broken' }));
  await listed(page).toEqual(['broken', 'discount', 'plain']);

  await page.getByLabel('Failures only').check();
  await listed(page).toEqual(['broken']);
  await page.goBack();

  await page.getByLabel('Search events').fill('50%25 &');
  await listed(page).toEqual(['discount']);
  await page.reload();
  await expect(page.getByLabel('Search events')).toHaveValue('50%25 &');
  await listed(page).toEqual(['discount']);

  const lines = (await downloaded(page, 'Export')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).id)).toEqual(['discount']);

  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByLabel('Type').selectOption('audit');
  await listed(page).toEqual(['discount', 'plain']);

  await page.getByLabel('Search events').fill('nothing like this');
  await expect(page.getByText('No event in this browser matches')).toBeVisible();

  await test.step('dragging across the histogram chooses a time', async () => {
    await page.getByRole('button', { name: 'Clear' }).click();
    await listed(page).toEqual(['broken', 'discount', 'plain']);

    const chart = page.getByRole('img', { name: /Matching events over time/ });
    const { x, y, width } = await chart.boundingBox();

    await page.mouse.move(x + 1, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 10);
    await page.mouse.up();

    await expect(page).toHaveURL(/from=.*&to=/);
    await listed(page).toEqual(['plain']);
  });
});

test('a link to an old daemon event fetches it, and a search says how far back it reached', async ({
  page,
  serve,
  keep,
}) => {
  const daemon = await keep(startDaemon({ version: '0.5' }));
  const payload = { summary: 'The first', token: 'PLANTED-0123456789' };
  const first = daemon.emit({ type: 'note.first', payload });
  for (let count = 0; count < 4100; count += 1) daemon.emit({ type: 'note.later', payload: {} });

  const deck = await serve({ swarmd: daemon.url });
  const detail = page.getByRole('region', { name: 'Event' });

  await page.goto(deck.at(`activity/swarmd:${first.seq}?q=note.first`));
  await expect(detail).toContainText('The first');
  await expect(detail).not.toContainText('PLANTED');
  await expect(page.getByText(/^Searched .* back to \d{4}-/)).toBeVisible();
  await expect(page.locator('[data-activity]')).toHaveCount(0);

  // The same number, from a database that has since been replaced.
  await navigate(page, `/activity/swarmd:${first.seq}@1000`);
  await expect(detail).toContainText('not hold that event');
});
