import { cardOf, test } from './support/decisions.ts';
import { expect, expectLink } from './support/index.ts';
import { openView } from './support/page.ts';

/** Puts a tab in the background, and records the notifications that it raises. */
function hideAndRecord() {
  const raised = [];

  Object.defineProperty(document, 'hidden', { value: true });
  Object.defineProperty(document, 'visibilityState', { value: 'hidden' });

  // A hidden tab gets no animation frames.
  window.requestAnimationFrame = () => 0;

  class Recorded {
    static permission = 'granted';

    constructor(title, { body }) {
      raised.push(Object.assign(this, { title, body, closed: false }));
    }

    close() {
      Object.assign(this, { closed: true });
    }
  }

  Object.assign(window, { raised, Notification: Recorded });
}

function countNotes() {
  const { start } = OscillatorNode.prototype;
  const notes = [];

  OscillatorNode.prototype.start = function (when) {
    notes.push(this.frequency.value);
    start.call(this, when);
  };

  Object.assign(window, { notes });
}

test('hidden tabs all show the count, and raise one notification and one sound between them', async ({
  page,
  context,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  await context.addInitScript(countNotes);

  const tabs = [await context.newPage(), await context.newPage()];

  for (const tab of tabs) {
    await tab.addInitScript(hideAndRecord);
    await tab.goto(deck.at('activity'));
    await expectLink(tab, 'swarmd');
  }

  const raised = async () => (await Promise.all(tabs.map((tab) => tab.evaluate('raised')))).flat();

  daemon.askRunPermission();
  for (const tab of tabs) await expect(tab).toHaveTitle('(1) Activity · Swarmdeck');

  await context.grantPermissions(['notifications']);
  await page.goto(deck.at('settings'));
  await page.getByLabel('Notify me').click();
  await expect(page.getByLabel('Notify me')).toBeChecked();
  await page.getByLabel('Play a sound').check();

  for (const tab of tabs) {
    await expect.poll(() => tab.evaluate('JSON.stringify(localStorage)')).toMatch(/sound\W+true/);
  }

  const notes = async () =>
    (await Promise.all([page, ...tabs].map((tab) => tab.evaluate('notes')))).flat();
  const sample = await notes();

  const ask = daemon.askRunPermission({ run: daemon.run({ task: 'SHOP-7' }), command: 'rm -r x' });

  for (const tab of tabs) {
    await expect(tab).toHaveTitle('(2) Activity · Swarmdeck');
    await expect(tab.locator('link[rel="icon"]')).toHaveAttribute('href', /%3E2%3C/);
  }

  await expect.poll(raised).toMatchObject([{ title: expect.stringContaining('SHOP-7') }]);
  expect(JSON.stringify(await raised())).not.toContain('rm -r');

  ask.answerElsewhere(false);
  await expect.poll(raised).toMatchObject([{ closed: true }]);
  await expect.poll(notes).toEqual([...sample, ...sample]);
  expect(sample).not.toEqual([]);
});

test('an arrival is announced with its agent and action, and one shortcut reaches it', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  daemon.askRunPermission();

  await page.goto(deck.at('activity?q=nothing-matches-this'));
  await expect(page).toHaveTitle(/^\(1\)/);
  await page.locator('main input[type="search"]').focus();

  const ask = daemon.askRunPermission({ run: daemon.run({ task: 'SHOP-7' }) });

  await expect(page.locator('[aria-live][data-announcement]')).toHaveText(
    /SHOP-7 needs you: Bash .*Press Alt\+J/,
  );
  await expect(page.locator('[data-open-decisions]')).toHaveAttribute('data-open-decisions', '2');

  await page.keyboard.press('Alt+j');
  await expect(cardOf(page, ask)).toBeFocused();

  await page.getByLabel('Search the history').focus();
  await page.keyboard.press('Alt+j');
  await expect(cardOf(page, ask)).toBeFocused();

  await test.step('the roster shows the agent that waits, and leads to its request', async () => {
    await openView(page, 'Fleet');

    const agent = page.locator(`[data-agent="${ask.sessionId}"]`);
    await expect(agent).toContainText(/\d+ s|\d:\d\d/);
    await agent.getByRole('link', { name: /Needs you/ }).click();

    await expect(cardOf(page, ask)).toBeFocused();
  });
});
