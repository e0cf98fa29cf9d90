import type { Locator, Page } from '@playwright/test';
import { events, startGrayMatter } from '../mock-server/index.ts';
import { treePlan } from '../src/chio/mint/plans.ts';
import { ARABIC, LONG } from './support/awkward.ts';
import { expect } from './support/index.ts';
import { layoutFaults } from './support/layout.ts';
import { LAPTOP, PHONE, press } from './support/page.ts';
import { mint, onDisk, pickFiles } from './support/proofs.ts';
import { SCREENS, test } from './support/tour.ts';

const SIZES = [
  LAPTOP,
  { width: 2560, height: 1440 },
  { width: 768, height: 1024 },
  // A screen of 1280 × 720, zoomed to 200 %.
  { width: 640, height: 360 },
  PHONE,
];

async function expectToFit(page: Page, screen: string) {
  for (const size of SIZES) {
    await page.setViewportSize(size);
    await expect.poll(() => layoutFaults(page), `${screen} at ${size.width} px`).toEqual([]);
  }
}

test('very long text fits every screen at every size', async ({ page, tour }) => {
  const show = await tour(LONG);

  for (const screen of SCREENS) {
    await show(screen);
    await expectToFit(page, screen);
  }

  await test.step('a bundle’s own names', async () => {
    const name = 'unbreakable'.repeat(7);
    const tasks = treePlan(2).tasks.map((task) => (task.parent ? { ...task, name } : task));
    const { archive } = await mint({ graphId: name, plan: { tasks, joins: [] } });

    await show('proofs');
    await pickFiles(page, onDisk(`${name}.tgz`, archive));
    await press(page, `task-${name}`);
    await expect(page.getByRole('figure', { name: 'Witness chain' })).toBeVisible();
    await expectToFit(page, 'a bundle');
  });

  await test.step('a thread opens at its top, however far its list was scrolled', async () => {
    await show('threads');
    await page.setViewportSize(PHONE);
    await page.locator('#view').evaluate((view) => view.scrollTo(0, 300));
    await page.locator('[data-thread]').click();

    await expect(page.getByRole('link', { name: 'All threads' })).toBeInViewport();
  });
});

/** Where a text's first letter is drawn: 0 at the left of its box, and 1 at the right. */
function placeOfFirstLetter(text: Locator) {
  return text.first().evaluate((element) => {
    const first = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
    const letter = document.createRange();
    letter.setStart(first, 0);
    letter.setEnd(first, 1);

    const { left, width } = element.getBoundingClientRect();
    return (letter.getBoundingClientRect().left - left) / width;
  });
}

test('right-to-left text is cut at its end, and a command keeps its order', async ({
  page,
  tour,
}) => {
  const show = await tour(ARABIC);

  const cutShort = {
    fleet: '[data-agent="sample-01"] a',
    tasks: '[data-task="sample"] a',
    sessions: '[data-session] a',
  } as const;

  for (const [screen, selector] of Object.entries(cutShort)) {
    await show(screen as keyof typeof cutShort);
    await page.setViewportSize(PHONE);

    const place = await placeOfFirstLetter(page.locator(selector));
    expect(place, screen).toBeGreaterThan(0.9);
    expect(place, screen).toBeLessThan(1);
  }

  await show('decisions');
  await expect(page.locator('article pre').first()).toHaveCSS('unicode-bidi', 'isolate');
  await expect(page.locator('article pre').first()).toHaveCSS('direction', 'ltr');
});

test('a phone’s frame holds every label and a count of four digits', async ({
  page,
  serve,
  keep,
}) => {
  const bus = await keep(startGrayMatter());
  const deck = await serve({ graymatter: bus.url, readOnly: true, now: new Date().toISOString() });

  await page.setViewportSize({ width: 320, height: 568 });
  await page.goto(deck.at('workspace'));
  await bus.subscribed();
  for (let count = 0; count < 1000; count++) bus.publish(events.deployRequest());

  const count = page.locator('[data-open-decisions="1000"]');
  const inner = await count.boundingBox();
  const block = await page.getByRole('link', { name: /^Decisions/ }).boundingBox();

  expect(inner.x).toBeGreaterThan(block.x);
  expect(inner.x + inner.width).toBeLessThan(block.x + block.width);
  expect(await layoutFaults(page)).toEqual([]);
});
