import { events, RELEASE_OWNER, startGrayMatter } from '../mock-server/index.ts';
import { signIn } from './support/decisions.ts';
import { expect, expectAccessible, expectLink, test } from './support/index.ts';
import { openView, storedIn } from './support/page.ts';

test('a source names its refused frames, its refused topic and its outage', async ({
  page,
  serve,
  keep,
}) => {
  const bus = await keep(startGrayMatter({ refusedTopics: ['/topic/git-activity'] }));
  await page.goto((await serve({ graymatter: bus.url })).at('settings'));

  const card = page.locator('[data-source-card="graymatter"]');
  await expect(card).toContainText('/topic/git-activity');
  await expectLink(page, 'graymatter');

  bus.publish('{"torn": ', '/topic/agents');
  bus.publish('{"torn": ', '/topic/agents');
  await expect(card).toContainText(/2 × .*JSON/i);
  await expect(page.getByRole('contentinfo')).toContainText('2 frames refused');
  await expectAccessible(page);

  await bus.stop();
  await expectLink(page, 'graymatter', 'down');
  await expect(card).toContainText('Cannot reach');

  await bus.start();
  await expect(page.getByRole('contentinfo')).toContainText(/\d gaps?/);

  const retention = page.getByLabel('Keep events for');
  await retention.selectOption('1 hour');
  await expect(page.getByRole('dialog')).toContainText('erases the events older than 1 hour');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(retention).toHaveValue('24');

  await retention.selectOption('8 hours');
  await page.getByRole('button', { name: 'Erase older events' }).click();
  await expect(retention).toHaveValue('8');
});

test('a sign-in is asked for when refused, lasts the tab, and takes its journal with it', async ({
  page,
  serve,
  keep,
}) => {
  const bus = await keep(startGrayMatter({ requireSignIn: true }));
  const deck = await serve({ graymatter: bus.url });

  await page.goto(deck.at('activity'));
  await expectLink(page, 'graymatter', 'sign-in');

  await signIn(page, { ...RELEASE_OWNER, password: 'wrong' });
  await expect(page.getByRole('form').getByRole('alert')).toBeVisible();
  await expectAccessible(page);

  await signIn(page, RELEASE_OWNER);
  await expectLink(page, 'graymatter');
  await bus.subscribed();
  bus.publish(events.deployRequest({ eventId: 'private' }));
  await expect(page.locator('[data-activity="private"]')).toBeVisible();

  await page.reload();
  await expectLink(page, 'graymatter');
  await expect(page.locator('[data-activity="private"]')).toBeVisible();

  const kept = await storedIn(page);
  expect(kept).toContain('private');
  expect(kept).not.toMatch(/eyJ/);

  await openView(page, 'Settings');
  await expect(page.getByText('You may approve production.')).toBeVisible();
  await page.getByRole('button', { name: 'Sign out', exact: true }).click();
  await page.getByRole('button', { name: 'Sign out and erase' }).click();
  await expectLink(page, 'graymatter', 'sign-in');

  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toMatch(/eyJ/);
  const left = await storedIn(page);
  expect(left).not.toContain('private');
});
