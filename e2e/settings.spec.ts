import { events, RELEASE_OWNER, startGrayMatter } from '../mock-server/index.ts';
import { expect, expectAccessible, test } from './support/index.ts';

test('a source names its refused frames, its refused topic and its outage', async ({
  page,
  serve,
  keep,
}) => {
  const bus = await keep(startGrayMatter({ refusedTopics: ['/topic/git-activity'] }));
  await page.goto((await serve({ graymatter: bus.url })).at('settings'));

  const card = page.locator('[data-source-card="graymatter"]');
  await expect(card).toContainText('/topic/git-activity');
  await expect(page.locator('[data-link="graymatter"]')).toHaveAttribute('data-state', 'live');

  bus.publish('{"torn": ', '/topic/agents');
  bus.publish('{"torn": ', '/topic/agents');
  await expect(card).toContainText(/2 × .*JSON/i);
  await expect(page.getByRole('contentinfo')).toContainText('2 frames refused');
  await expectAccessible(page);

  await bus.stop();
  await expect(page.locator('[data-link="graymatter"]')).toHaveAttribute('data-state', 'down');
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
  const link = page.locator('[data-link="graymatter"]');

  async function signIn(password: string) {
    await page.getByLabel('User name').fill(RELEASE_OWNER.username);
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in' }).click();
  }

  await page.goto(deck.at('activity'));
  await expect(link).toHaveAttribute('data-state', 'sign-in');

  await signIn('wrong');
  await expect(page.getByRole('form').getByRole('alert')).toBeVisible();
  await expectAccessible(page);

  await signIn(RELEASE_OWNER.password);
  await expect(link).toHaveAttribute('data-state', 'live');
  await bus.subscribed();
  bus.publish(events.deployRequest({ eventId: 'private' }));
  await expect(page.locator('[data-activity="private"]')).toBeVisible();

  await page.reload();
  await expect(link).toHaveAttribute('data-state', 'live');
  await expect(page.locator('[data-activity="private"]')).toBeVisible();

  const kept = JSON.stringify(await page.context().storageState({ indexedDB: true }));
  expect(kept).toContain('private');
  expect(kept).not.toMatch(/eyJ/);

  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByText('You may approve production.')).toBeVisible();
  await page.getByRole('button', { name: 'Sign out', exact: true }).click();
  await page.getByRole('button', { name: 'Sign out and erase' }).click();
  await expect(link).toHaveAttribute('data-state', 'sign-in');

  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toMatch(/eyJ/);
  const left = JSON.stringify(await page.context().storageState({ indexedDB: true }));
  expect(left).not.toContain('private');
});
