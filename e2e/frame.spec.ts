import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { expect, expectAccessible, expectLink, test } from './support/index.ts';
import { openView } from './support/page.ts';

test('each figure on the overview leads to the list behind it', async ({ page, serve, keep }) => {
  const bus = await keep(startGrayMatter());
  await page.goto((await serve({ graymatter: bus.url })).at(''));
  await bus.subscribed();

  bus.publish(events.heartbeat(events.agent('scout')));
  bus.publish(events.event('task.started', events.agent('scout'), { correlationId: 'going' }));
  bus.publish(events.event('task.blocked', events.agent('scout'), { correlationId: 'stuck' }));

  const figures = [
    ['1 agents live', '[data-agent="scout-01"]'],
    ['1 Needs Agent', '[data-directory="needs-agent"]'],
    ['1 tasks under way', '[data-task="going"]'],
    ['1 blocked', '[data-task="stuck"]'],
  ];

  for (const [name, row] of figures) {
    await page.getByRole('link', { name, exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).not.toHaveText('Overview');
    await expect(page.locator(row)).toBeVisible();
    await expect(page.locator('[data-agent], [data-task]')).toHaveCount(1);
    await page.goBack();
  }

  await bus.stop();
  await expect(page.getByRole('link', { name: /agents live\s*: unknown/ })).toBeVisible();
  await expect(page.getByRole('link', { name: /^Events, last/ })).toContainText('rate unknown');
});

test('an empty config.json says how to connect, and a wrong one names its fault', async ({
  page,
  serve,
}) => {
  await page.route('**/config.json', (route) => route.fulfill({ json: {} }));
  await page.goto((await serve({ bus: true })).at(''));

  await expect(page.getByText('swarmdeck --demo')).toBeVisible();
  await expectAccessible(page);

  const wrong = { guardrails: { requireProof: 'yes' } };
  await page.route('**/config.json', (route) => route.fulfill({ json: wrong }));
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('guardrails.requireProof');
});

test('the keyboard reaches any view, agent or session', async ({ page, serve, keep }) => {
  const bus = await keep(startGrayMatter());
  const daemon = await keep(startDaemon({ version: '0.5' }));
  daemon.session({ title: 'Mend the basket' }).prompt('Go on');

  await page.goto((await serve({ graymatter: bus.url, swarmd: daemon.url })).at(''));
  await bus.subscribed();
  bus.publish(events.heartbeat(events.agent('scout', { instanceId: 'scout/50%' })));
  await expect(page.locator('[data-agent="scout/50%"]')).toBeVisible();

  await page.keyboard.type('ga');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Activity');

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.keyboard.press('Control+k');
  await expect(page.getByRole('combobox', { name: 'Find anything' })).toBeFocused();
  await page.keyboard.type('scout');
  await expect(page.getByRole('option', { selected: true }).last()).toContainText('scout/50%');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Agent' })).toContainText('scout/50%');

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Find anything' }).fill('basket');
  await page.getByRole('group', { name: 'Sessions' }).getByRole('option').click();
  await expect(page).toHaveURL(/\/sessions\/./);

  await page.goBack();
  await page.goBack();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Activity');

  await page.keyboard.press('Control+k');
  await page.getByRole('option', { name: 'Start a run' }).click();
  await expect(page.getByRole('dialog', { name: 'Start a run' })).toBeVisible();
});

test('a view that fails leaves the frame and the count', async ({ page, serve, keep }) => {
  const daemon = await keep(startDaemon({ version: '0.5' }));
  daemon.askRunPermission({ command: 'git push --force' });

  await page.route('**/ActivityView-*.js', (route) => route.abort());
  await page.goto((await serve({ swarmd: daemon.url })).at('activity'));

  await expect(page.getByText('This view could not be shown')).toBeVisible();
  await expectLink(page, 'swarmd');

  await page.getByRole('link', { name: /Decisions\s*, open: 1/ }).click();
  await expect(page.locator('[data-decision]')).toContainText('git push --force');

  await test.step('a part that fails leaves the rest of its view', async () => {
    // The rows of the fleet and the feed ask for the hour as they are drawn.
    await page.evaluate(() => {
      Date.prototype.getHours = () => {
        throw new Error('No clock');
      };
    });
    await openView(page, 'Overview');

    await expect(page.getByText('This part could not be shown: No clock').first()).toBeVisible();
    await expect(page.locator('li[data-decision]').getByRole('link')).toBeVisible();
    await expect(page.locator('[data-open-decisions="1"]')).toBeVisible();
  });
});
