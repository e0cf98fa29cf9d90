import assert from 'node:assert/strict';
import { fields, list } from '../../src/protocol/json.ts';
import { withBrowser } from '../support/browser.ts';
import { type Deck, withDeck } from '../support/deck.ts';
import { type Measurement, median, responseFigure } from '../support/figures.ts';
import { fill } from '../support/fill.ts';
import { timeAnswers } from '../support/input.ts';
import { sized } from '../support/sizes.ts';

const EVENTS = sized(1_000_000, 1000);
const DECISIONS = sized(100_000, 400);
const BROWSERS = sized(3, 1);
const ROUNDS = sized(4, 1);

/** A common word, a rare one, one that only the oldest hold, two letters, and one that none hold. */
const HISTORY_SEARCHES = ['billing', 'zone-317', 'build 17 storefront', 'to', 'no-such-word'];

/** Each gives a list of another length than the last. */
const ACTIVITY_SEARCHES = ['storefront', 'heartbeat', 'no-such-word', 'worker-7', 'git.commit'];

const FIRST_SCREEN = 'body:has([data-link][data-state="live"]) [data-open-decisions="1"]';

/** A new browser's first screen, and searching, with a million events and 100,000 decisions stored. */
export const stored: Measurement = async ({ onPostgres }) => {
  const empty = await withDeck(onPostgres, timeFirstScreen);

  return withDeck(onPostgres, async (deck) => {
    await fill(deck, EVENTS, DECISIONS);
    const full = await timeFirstScreen(deck);

    return [
      { name: 'First screen: an empty server', value: empty, unit: 'ms' },
      { name: 'First screen: a full one', value: full, unit: 'ms' },
      { name: 'First screen: full over empty', value: full / empty, unit: '×', atMost: 1.5 },
      responseFigure('Searching every decision, at the route', await searchHistory(deck)),
      responseFigure('Searching the activity that the page holds', await searchActivity(deck)),
    ];
  });
};

async function timeFirstScreen(deck: Deck): Promise<number> {
  const times: number[] = [];
  await deck.asAgent('v1/requests', { title: 'Rotate the certificates' });

  while (times.length < BROWSERS) {
    await withBrowser(async ({ page }) => {
      await page.goto(deck.link, { waitUntil: 'commit' });
      times.push(await page.evaluate((selector) => probes.shown(selector), FIRST_SCREEN));
    });
  }

  return median(times);
}

async function searchHistory(deck: Deck): Promise<number[]> {
  const times: number[] = [];

  for (const words of Array.from({ length: ROUNDS }, () => HISTORY_SEARCHES).flat()) {
    const startedAt = performance.now();
    const page = await deck.asOwner(`v1/requests?q=${encodeURIComponent(words)}`);

    times.push(performance.now() - startedAt);
    assert.equal(list(fields(page).items).length === 0, words === 'no-such-word', words);
  }

  return times;
}

function searchActivity(deck: Deck): Promise<number[]> {
  return withBrowser(async ({ page }) => {
    await page.goto(deck.link.replace('?', 'activity?'));
    await page
      .locator('[data-link][data-state="live"]')
      .filter({ hasNotText: 'catching up' })
      .first()
      .waitFor();
    await page.locator('[data-activity]').first().waitFor();

    const { length } = ACTIVITY_SEARCHES;

    return timeAnswers(page, { input: 'input', until: 'list' }, ROUNDS * length, (index) =>
      page.getByRole('searchbox').fill(ACTIVITY_SEARCHES[index % length] ?? ''),
    );
  });
}
