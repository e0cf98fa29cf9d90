import { cardOf, deny, holdVotes, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, downloaded } from './support/page.ts';

test('a double click in one tab and a click in another send one answer', async ({
  page,
  context,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  const ask = daemon.askRunPermission();
  const other = await context.newPage();

  for (const tab of [page, other]) await tab.goto(deck.at('decisions'));
  await expect(buttonOf(cardOf(other, ask), 'Approve')).toBeEnabled();

  // The other tab presses at the moment of this one's click, before it can have heard of it.
  await buttonOf(cardOf(other, ask), 'Approve').evaluate((button: HTMLElement) => {
    new BroadcastChannel('press').onmessage = () => button.click();
  });
  await page.evaluate(() =>
    addEventListener('pointerup', () => new BroadcastChannel('press').postMessage('now')),
  );

  await buttonOf(cardOf(page, ask), 'Approve').dblclick();

  for (const tab of [page, other]) {
    await expect(cardOf(tab, ask)).toHaveAttribute('data-delivery', 'completed');
  }
  expect(daemon.answers.all()).toHaveLength(1);
});

test('of two browsers that answer together, the daemon hears one and the other is told', async ({
  page,
  withDaemon,
  openBrowser,
}) => {
  const { daemon, deck } = await withDaemon();
  const ask = daemon.askRunPermission();
  const rival = await openBrowser();
  const [ours, theirs] = [await holdVotes(page), await holdVotes(rival)];

  for (const tab of [page, rival]) await tab.goto(deck.at('decisions'));

  await Promise.all([theirs.held, deny(cardOf(rival, ask), 'Not on this branch')]);
  await Promise.all([ours.held, buttonOf(cardOf(page, ask), 'Approve').click()]);
  for (const votes of [ours, theirs]) votes.release();

  const isDenied = (await ask.answer).result === 'denied';

  await expect(cardOf(isDenied ? page : rival, ask)).toContainText('too late: owner has already');
  for (const tab of [page, rival]) {
    await expect(cardOf(tab, ask)).toHaveAttribute('data-state', isDenied ? 'denied' : 'approved');
  }
  expect(daemon.answers.all()).toHaveLength(1);
});

test('forms, questions, edits and terminal notices share one queue', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  await page.goto(deck.at('decisions'));
  await daemon.watched();

  const waitMs = 600_000;
  const form = daemon.askForm({
    waitMs,
    questions: [
      { question: 'Which database?', options: ['Postgres', 'SQLite'] },
      { question: 'Which checks?', multiSelect: true, options: ['Lint', 'Types', 'Browser'] },
    ],
  });
  const question = daemon.askQuestion({ text: 'Keep the old index?', options: ['Keep', 'Drop'] });
  const edit = daemon.askInteractive({
    waitMs,
    tool: 'Edit',
    input: { file_path: 'limits.ts', old_string: 'a\nmax = 1\n', new_string: 'a\nmax = 9\n' },
  });
  const notice = { id: `notice-${daemon.askInTerminal({ command: 'git reset --hard' }).id}` };

  await expect(cardOf(page, notice)).toContainText('git reset --hard');
  await expect(cardOf(page, notice)).toContainText('terminal');
  await expect(buttonOf(cardOf(page, notice), 'Approve')).toHaveCount(0);
  await expect(cardOf(page, edit).locator('[data-change="removed"] pre')).toHaveText(['max = 1']);
  await expect(cardOf(page, edit).locator('[data-change="added"] pre')).toHaveText(['max = 9']);
  await expect(page).toHaveTitle(/^\(4\)/);
  await expectAccessible(page);

  await cardOf(page, form).getByLabel('SQLite').check();
  await buttonOf(cardOf(page, form), 'Reply').click();
  await expect(cardOf(page, form)).toContainText('Answer every question');
  await cardOf(page, form).getByLabel('Lint').check();
  await cardOf(page, form).getByLabel('Another answer').last().fill('Fuzzing');
  await buttonOf(cardOf(page, form), 'Reply').click();

  expect((await form.answer).answers).toEqual({
    'Which database?': 'SQLite',
    'Which checks?': 'Lint, Fuzzing',
  });

  await cardOf(page, question).getByLabel('Drop').check();
  await cardOf(page, question).getByLabel('Your name').fill('on-call');
  await buttonOf(cardOf(page, question), 'Reply').click();
  expect(await question.answer).toMatchObject({ message: 'Drop', by: 'on-call' });

  await buttonOf(cardOf(page, edit), 'Hand to terminal').click();
  await expect(cardOf(page, edit)).toHaveAttribute('data-state', 'terminal');
});

test('history and its exports say who decided what, when and why, in a fresh browser too', async ({
  page,
  withDaemon,
  openBrowser,
}) => {
  const { daemon, deck } = await withDaemon({ version: '0.5' });
  const command = `git push --force ${'origin/branch '.repeat(30)}last`;
  const ours = daemon.askRunPermission({ command });
  const theirs = daemon.askRunPermission({ command: 'git clean -fd' });

  await page.goto(deck.at('decisions'));
  await deny(cardOf(page, ours), '=HYPERLINK("x")');
  theirs.answerElsewhere(true);

  await expect(cardOf(page, theirs)).toContainText('Approved by unknown');
  await expect(cardOf(page, ours)).toHaveAttribute('data-delivery', 'accepted');

  const { decisions } = JSON.parse(await downloaded(page, 'Export JSON'));
  expect(decisions.find(({ id }) => id === ours.id)).toMatchObject({
    state: 'denied',
    decidedBy: 'owner',
    verified: true,
    reason: '=HYPERLINK("x")',
    decidedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    request: { exhibits: [{ text: command }] },
  });
  expect(decisions.find(({ id }) => id === theirs.id).decidedBy).toBe('unknown');
  expect(await downloaded(page, 'Export CSV')).toContain(`"'=HYPERLINK(""x"")"`);

  const fresh = await openBrowser();
  await fresh.goto(deck.at(`decisions/${ours.id}`));
  await expect(cardOf(fresh, ours).locator('summary')).toBeFocused();
  await expect(cardOf(fresh, ours).locator('pre')).toHaveText(command);
  await expect(cardOf(fresh, ours).locator('q')).toHaveText('=HYPERLINK("x")');
  await expect(cardOf(fresh, ours)).toContainText('Denied by owner');

  await fresh.getByLabel('Search the history').fill('clean');
  await expect(cardOf(fresh, ours)).toHaveCount(0);
  await expect(cardOf(fresh, theirs)).toHaveAttribute('data-verified', 'false');

  await test.step('nothing can be approved while the daemon is down', async () => {
    const card = cardOf(page, daemon.askRunPermission());

    await expect(buttonOf(card, 'Approve')).toBeEnabled();
    await daemon.stop();

    await expect(card).toContainText('is not connected');
    await expect(buttonOf(card, 'Approve')).toBeDisabled();
    await expect(page.getByText('its requests may be missing')).toBeVisible();
  });
});
