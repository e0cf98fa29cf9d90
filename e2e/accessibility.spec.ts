import type { Locator } from '@playwright/test';
import { expect, expectAccessible } from './support/index.ts';
import { keyboardFaults } from './support/keyboard.ts';
import { openView, PHONE, press } from './support/page.ts';
import { SCREENS, test } from './support/tour.ts';

const TEXT = 'Mend the basket';

/** What each card or label says, less the ages, which tick. */
async function wordsOf(elements: Locator) {
  const texts = await elements.allTextContents();
  return texts.map((text) => text.replace(/\d+ (s|min)\b/g, '')).sort();
}

async function expectListToMatch(graph: Locator) {
  const cards = graph.locator('[data-node]');

  await expect(cards.nth(1)).toBeVisible();
  await press(graph, 'Fit');
  await expect(graph).not.toContainText('out of sight');

  const drawn = await wordsOf(cards);
  const labels = await wordsOf(graph.locator('.react-flow__edge title'));

  await graph.getByRole('button', { name: 'Show list' }).press('Enter');
  await expect(graph.getByRole('listitem')).toHaveCount(drawn.length);

  expect(await wordsOf(cards)).toEqual(drawn);
  for (const label of labels) await expect(graph.getByRole('list')).toContainText(`: ${label}`);
}

test('a screen reader gets a list for each graph, and pages that axe passes', async ({
  page,
  tour,
}) => {
  const show = await tour(TEXT);
  await expectAccessible(page);

  // Each view's own spec has axe scan it. These are the screens that none of those scans.
  await test.step('axe finds nothing on the overview, the ways into a proof, or a phone’s menus', async () => {
    await show('overview');
    await expectAccessible(page);

    await show('proofs');
    await expectAccessible(page);
    await press(page, /at once/);
    await expect(page.getByRole('table', { name: 'Verdicts' })).toBeVisible();
    await expectAccessible(page);

    await press(page, 'Sample: revoked-task');
    await press(page, 'revocation-epoch.json');
    await expect(page.getByRole('dialog')).toContainText('swarm task is revoked');
    await expectAccessible(page);

    await show('decisions');
    await page.setViewportSize(PHONE);
    await press(page, 'More');
    await expectAccessible(page);
    await press(page, 'List all');
    await expectAccessible(page);
  });

  await test.step('each graph has a list that says the same', async () => {
    for (const screen of ['topology', 'tasks', 'thread'] as const) {
      await show(screen);
      await expectListToMatch(page.getByRole('figure'));
    }

    await openView(page, 'Proofs');
    await press(page, 'Samples');
    await press(page, 'A task holds a scope it was not given');

    const chain = page.getByRole('figure', { name: 'Witness chain' });
    await expect(chain.getByRole('button', { name: 'Hop 2 of 2', pressed: true })).toBeVisible();
    await expectListToMatch(chain);
    await expect(chain.getByRole('listitem').last()).toContainText('Fails here');

    await expectListToMatch(page.getByRole('figure', { name: 'Task graph' }));
  });
});

test('Tab reaches every control, in sight and with a ring', async ({ page, tour }) => {
  const show = await tour(TEXT);

  // The two lists are walked beside their details.
  for (const screen of SCREENS.filter((each) => each !== 'fleet' && each !== 'tasks')) {
    await show(screen);
    expect(await keyboardFaults(page), screen).toEqual([]);
  }

  await show('decisions');
  await page.setViewportSize(PHONE);
  expect(await keyboardFaults(page), 'under a phone’s pinned buttons').toEqual([]);

  await show('tasks');
  await page.getByRole('button', { name: 'Skip the graph' }).press('Enter');
  await page.keyboard.press('Tab');
  await expect(page.locator('[data-task] :focus')).toBeVisible();
});

test('reduced motion, forced colours and 200 % zoom are honoured', async ({ page, tour }) => {
  const show = await tour(TEXT);

  await test.step('a request pulses, unless motion is reduced', async () => {
    const moving = () =>
      page.locator('body *').evaluateAll((elements) =>
        elements
          .map((element) => getComputedStyle(element))
          .filter((style) => style.animationName !== 'none' || style.transitionDuration !== '0s')
          .map((style) => style.animationName),
      );

    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await show('decisions');
    expect(await moving()).toContain('arrive');

    await page.emulateMedia({ reducedMotion: 'reduce' });
    expect(await moving()).toEqual([]);
  });

  await test.step('zoomed in, every view is in reach, and a request can be answered', async () => {
    await page.setViewportSize({ width: 640, height: 360 });

    for (const link of await page.getByRole('navigation').getByRole('link').all()) {
      await expect(link).toBeInViewport({ ratio: 0.99 });
    }

    const question = page.locator('article[data-source="swarmd"]');
    await question.getByRole('radio').check();
    await question.getByLabel('Your name').fill('operator');
    await press(question, 'Reply');
    await expect(question).toHaveAttribute('data-state', 'answered');
  });

  await test.step('in forced colours, buttons have edges and lines take the text’s colour', async () => {
    await page.emulateMedia({ forcedColors: 'active' });
    await show('task');

    const ink = await page.locator('h1').evaluate((title) => getComputedStyle(title).color);
    const colours = () =>
      page
        .locator('.react-flow__edge path[stroke="currentColor"]')
        .evaluateAll((paths) => [...new Set(paths.map((path) => getComputedStyle(path).stroke))]);

    // Lines are drawn only once their nodes have been measured.
    await expect.poll(colours).toEqual([ink]);

    for (const control of [page.getByRole('link', { name: 'Fleet' }), page.getByText('Close')]) {
      await expect(control).toHaveCSS('border-top-width', '2px');
    }
  });
});
