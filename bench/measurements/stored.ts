import assert from 'node:assert/strict';
import { fields, list } from '../../src/protocol/json.ts';
import { withBrowser } from '../support/browser.ts';
import { type Deck, withDeck } from '../support/deck.ts';
import { type Figure, type Measurement, median, responseFigure } from '../support/figures.ts';
import { fill } from '../support/fill.ts';
import { sized } from '../support/sizes.ts';

const EVENTS = sized(1_000_000, 1000);
const DECISIONS = sized(100_000, 400);
const BROWSERS = sized(3, 1);
const ROUNDS = sized(4, 1);
const PAGE_SIZE = 50;

/** A common word, a rare one, one that only the oldest hold, two letters, and one that none hold. */
const HISTORY_SEARCHES = ['billing', 'zone-317', 'build 17 storefront', 'to', 'no-such-word'];

/** The same for events. The oldest event's id is searched for too. */
const LOG_SEARCHES = [
  ...['storefront', 'task.failed', 'worker-7 git.commit', sized('job-31742', 'job-31')],
  ...[sized('004d5a3', '000013b'), 'committed', 'to', 'oom', 'no-such-word'],
];

/** Each occurs all through the log and no event has both, so no index entry rules anything out. */
const WORST_LOG_SEARCH = 'task.failed git.commit';

const OPEN_REQUEST = '[data-open-decisions="1"]';
const ALL_LIVE = `body:has([data-link][data-state="live"]) ${OPEN_REQUEST}`;

interface FirstScreen {
  requestMs: number;
  liveMs: number;
}

/** A new browser's first screen, and searching, with a million events and 100,000 decisions stored. */
export const stored: Measurement = async ({ onPostgres }) => {
  const empty = await withDeck(onPostgres, timeFirstScreen);

  return withDeck(onPostgres, async (deck) => {
    const oldest = await fill(deck, EVENTS, DECISIONS);
    const full = await timeFirstScreen(deck);

    return [
      ...compare('The open request', full.requestMs, empty.requestMs),
      ...compare('The whole first screen', full.liveMs, empty.liveMs),
      responseFigure('Searching every decision, at the route', await searchHistory(deck)),
      responseFigure(
        'Searching every event, at the route',
        await searchLog(deck, [...LOG_SEARCHES, oldest]),
      ),
      {
        name: 'Searching every event, the worst case',
        value: (await timeLogSearch(deck, WORST_LOG_SEARCH)).ms,
        unit: 'ms',
      },
    ];
  });
};

function compare(name: string, full: number, empty: number): Figure[] {
  return [
    { name: `${name}: an empty server`, value: empty, unit: 'ms' },
    { name: `${name}: a full one`, value: full, unit: 'ms' },
    { name: `${name}: full over empty`, value: full / empty, unit: '×', atMost: 1.5 },
  ];
}

async function timeFirstScreen(deck: Deck): Promise<FirstScreen> {
  const times: [request: number, live: number][] = [];
  await deck.asAgent('v1/requests', { title: 'Rotate the certificates' });

  while (times.length < BROWSERS) {
    await withBrowser(async ({ page }) => {
      await page.goto(deck.link, { waitUntil: 'commit' });
      times.push(
        await page.evaluate(
          ([request, live]) => Promise.all([probes.shown(request), probes.shown(live)]),
          [OPEN_REQUEST, ALL_LIVE] as const,
        ),
      );
    });
  }

  return {
    requestMs: median(times.map(([request]) => request)),
    liveMs: median(times.map(([, live]) => live)),
  };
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

async function searchLog(deck: Deck, searches: string[]): Promise<number[]> {
  const times: number[] = [];

  for (const words of Array.from({ length: ROUNDS }, () => searches).flat()) {
    const { ms, found } = await timeLogSearch(deck, words);

    times.push(ms);
    assert.equal(found === 0, ['oom', 'no-such-word'].includes(words), words);
  }

  return times;
}

/** As the page does, it asks until it has a page of matches or the whole log has been searched. */
async function timeLogSearch(deck: Deck, words: string): Promise<{ ms: number; found: number }> {
  const query = new URLSearchParams({ q: words });
  const startedAt = performance.now();
  let found = 0;

  for (;;) {
    const { items, cursor } = fields(await deck.asOwner(`v1/activity?${query}`));

    found += list(items).length;
    if (found >= PAGE_SIZE || cursor === null) return { ms: performance.now() - startedAt, found };

    query.set('cursor', String(cursor));
  }
}
