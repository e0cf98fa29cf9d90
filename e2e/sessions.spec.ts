import { startGrayMatter } from '../mock-server/index.ts';
import { test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, navigate, openView, PHONE, sidewaysOverflow } from './support/page.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

test('the list groups sessions by project, and never shows an unknown cost as zero', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const ask = daemon.askRunPermission();
  const rows = page.locator('[data-session]');
  await page.goto(deck.at('sessions'));

  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['payments-api', 'storefront']);
  await expect(rows.filter({ hasText: 'Audit the currency' })).toContainText('cost unknown');
  await expect(page.locator(`[data-session="${ask.sessionId}"]`)).toContainText('Needs you');
  await expectAccessible(page);

  await page.getByLabel('State').selectOption('ended');
  await expect(rows).toHaveText([/Update the onboarding guide/]);
  await expect(page).toHaveURL(/state=ended/);

  await page.getByLabel('Search the sessions').fill('nothing like it');
  await expect(page.getByText('No session matches')).toBeVisible();

  await test.step('a session shows its calls with their results, its subagents, and what was clipped', async () => {
    await openView(page, 'Sessions');
    await page.getByRole('link', { name: 'Fix the flaky basket test' }).click();

    await expect(page.locator('[data-lane]')).toHaveText(['Main agent', 'Explore']);
    await expect(page.locator('[data-subagent="Explore"] [data-call]')).toHaveText(
      /Grep setTimeout.*\d s/,
    );
    await expect(page.locator('[data-call][data-state="refused"]')).toContainText(
      'destructive_git',
    );

    await buttonOf(page, 'Show all of it').click();
    await expect(page.getByText('Find out why, and fix it.')).toBeVisible();

    const tests = page.locator('[data-call]', { hasText: 'npm test' });
    await tests.getByRole('button').click();
    await expect(tests).toContainText(/Clipped: only the start of [\d,]+ characters was kept/);
    await expectAccessible(page);

    await page.setViewportSize(PHONE);
    await expect.poll(() => sidewaysOverflow(page)).toBe(0);

    await page.getByRole('link', { name: 'All sessions' }).click();
    await expect(page.getByLabel('Search the sessions')).toBeVisible();
  });
});

test('a session follows its agent live, with markup as text and secrets masked', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  const session = daemon.session({ id: 'odd id/100%' });
  await page.goto(deck.at(`sessions/${encodeURIComponent(session.id)}`));
  await expect(page.locator('[data-session]')).toHaveAttribute('data-state', 'active');

  const running = session.callTool('Bash', { command: `echo '<img src=x>' ${TOKEN}` });
  const call = page.locator('[data-call]');
  await expect(call).toHaveAttribute('data-state', 'running');

  running.complete({ stdout: `token is ${TOKEN}` });
  await expect(call).toHaveAttribute('data-state', 'done');
  await call.getByRole('button').click();

  await expect(call).toContainText("echo '<img src=x>' ‹masked 1›");
  await expect(call).toContainText('token is ‹masked 1›');
  expect(await page.content()).not.toContain(TOKEN);

  await test.step('a terminal session can be messaged', async () => {
    await navigate(page, `/sessions/${daemon.session().id}`);

    daemon.failRoute('POST /v1/messages', {
      status: 400,
      body: { error: 'unknown recipient' },
      times: 1,
    });
    await page.getByLabel('Message for the session').fill('Leave the lockfile alone');
    await buttonOf(page, 'Send').click();
    await expect(page.getByText('unknown recipient')).toBeVisible();

    await buttonOf(page, 'Send').click();
    await expect(page.getByText('Held until the session next acts')).toBeVisible();
  });

  await test.step('a session’s first events take its title once it has one', async () => {
    const untitled = daemon.session({ id: '33aa55cc' });
    const first = page.locator('[data-activity]', { hasText: 'session.started' }).first();

    await openView(page, 'Activity');
    await expect(first).toContainText('storefront 33aa55cc');

    untitled.session.title = 'Mend the basket';
    untitled.prompt('Go on');
    await expect(first).toContainText('Mend the basket');

    await page.getByRole('searchbox').fill('basket session.started');
    await expect(page.getByText(/^1 of \d+ events held/)).toBeVisible();
    await expect(first).toBeVisible();
  });
});

test('a run is started, sent input and stopped, and each refusal gives its reason', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ version: '0.5' });
  daemon.project().claim({ task: 'TAKEN-1', owner: 'other-agent' });
  const dialog = page.getByRole('dialog');
  const session = page.locator('[data-session]');
  await page.goto(deck.at('sessions'));

  await buttonOf(page, 'Start a run').click();
  await dialog.getByLabel('Task').fill('TAKEN-1');
  await dialog.getByLabel('Prompt').fill('Tidy the imports');
  await buttonOf(dialog, 'Start').click();
  await expect(dialog.getByRole('alert')).toContainText('held by other-agent');
  await expectAccessible(page);

  await dialog.getByLabel('Task').fill('FREE-2');
  await buttonOf(dialog, 'Start').click();
  await expect(page.getByRole('heading', { name: 'run: FREE-2' })).toBeVisible();

  const input = page.getByLabel('Input for the run');
  daemon.failRoute(/^POST .*\/send$/, {
    status: 404,
    body: { error: 'stdin not available' },
    times: 1,
  });
  await input.fill('Now the tests');
  await buttonOf(page, 'Send').click();
  await expect(session.getByRole('alert')).toHaveText('stdin not available');
  await expect(input).toHaveValue('Now the tests');

  await buttonOf(page, 'Send').click();
  await expect(page.getByText('Done: Now the tests')).toBeVisible();
  await expect(input).toHaveValue('');

  daemon.failRoute(/^DELETE/, { status: 404, body: { error: 'no live run' }, times: 1 });
  await buttonOf(page, 'Stop run').click();
  await expect(dialog).toContainText('ends the agent that is working on FREE-2');
  await buttonOf(dialog, 'Stop run').click();
  await expect(dialog.getByRole('alert')).toHaveText('no live run');
  await expect(session).not.toHaveAttribute('data-state', 'ended');

  await buttonOf(dialog, 'Stop run').click();
  await expect(session).toHaveAttribute('data-state', 'ended');
  await expect(input).toBeHidden();

  await test.step('this old daemon says that it cannot pass a message to a terminal session', async () => {
    await navigate(page, `/sessions/${daemon.session().id}`);

    await expect(page.getByText('cannot pass a message')).toBeVisible();
    await expect(page.getByRole('textbox')).toHaveCount(0);
  });
});

test('with no daemon, both of its views say how to connect one', async ({ page, serve, keep }) => {
  const deck = await serve({ graymatter: (await keep(startGrayMatter())).url });

  for (const route of ['sessions', 'workspace']) {
    await page.goto(deck.at(route));
    await expect(page.getByText('swarmdeck --swarmd')).toBeVisible();
  }
});
