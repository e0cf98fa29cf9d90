import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Load } from '../feeder/traffic.ts';
import { checkNothingDropped, openBarePage, openConsole } from '../support/console.ts';
import { targetsOf } from '../support/devtools.ts';
import { type Figure, type Measurement, median, responseFigure } from '../support/figures.ts';
import { timeAnswer, timeAnswers, typeAndDelete } from '../support/input.ts';
import { type Rig, withRig } from '../support/rig.ts';
import { sized } from '../support/sizes.ts';

const EVENTS = sized(50_000, 1000);
const LOAD: Load = { kind: 'mixed', agents: 1000 };

/** Spread over ten seconds, since time travel moves by the second. */
const FILL_RATE = EVENTS / 10;
const LIVE_RATE = sized(1000, 20);

const STORED_WITHIN_MS = 1000;

const ANY_HELD = '[data-total] [data-activity]';
const ALL_HELD = `[data-total="${EVENTS}"] [data-activity]`;
const LIVE = '[data-link][data-state="live"]';

/** Some match most events, some few, and some only deep in a payload. Each differs from the last. */
const SEARCHES = ['storefront', 'module 4711', 'heartbeat', 'no-such-word', 'TEST.RUN worker-7'];

/** Time travel, reloading and searching, with 50,000 events in the journal. */
export const history: Measurement = () =>
  withRig({ watch: false }, async (rig) => {
    await openConsole(rig, 'activity');
    await rig.feeder.stream(LOAD, 1, 1);
    await rig.page.locator(ANY_HELD).first().waitFor();

    const emptyMs = await reloadEmpty(rig);

    await openConsole(rig, 'activity');
    await rig.feeder.stream(LOAD, EVENTS - 1, FILL_RATE);
    await rig.page.locator(ALL_HELD).first().waitFor();

    const [opening, jumps] = await travel(rig);

    const figures: Figure[] = [
      ...jumps,
      { name: 'Reload with one event, until live', value: emptyMs, unit: 'ms' },
      ...(await reload(rig, opening)),
      ...(await search(rig)),
      ...(await reloadUnderLoad(rig)),
    ];

    await checkNothingDropped(rig);
    return figures;
  });

async function travel({ page }: Rig): Promise<[openingMs: number, jumps: Figure[]]> {
  const slider = page.getByRole('slider', { name: 'Moment' });
  const until = { selector: `body:has([data-travel]) ${ALL_HELD}` };

  const opening = await timeAnswer(page, { input: 'click', until }, () =>
    page.getByRole('button', { name: 'Rewind' }).click(),
  );

  const end = Number(await slider.getAttribute('max'));

  function jumpTo(second: number): Promise<number> {
    return timeAnswer(page, { input: 'input', until: 'list' }, () => slider.fill(String(second)));
  }

  // The journal is read once the end is on show, so a jump made at once waits for that too.
  const first = await jumpTo(end - 2);

  // The two slowest jumps: a short way back, and across everything.
  const back = await jumpTo(end - 3);
  await jumpTo(0);
  const across = await jumpTo(end - 2);

  await jumpTo(end);
  await page.locator(ALL_HELD).first().waitFor();

  await page.getByRole('button', { name: 'Return to live' }).click();
  await page.locator(`body:not(:has([data-travel])) ${ALL_HELD}`).first().waitFor();

  return [
    opening,
    [
      { name: 'Time travel: a first jump, made at once', value: first, unit: 'ms' },
      { name: 'Time travel: a second back, near the end', value: back, unit: 'ms', atMost: 500 },
      {
        name: 'Time travel: from the start to near the end',
        value: across,
        unit: 'ms',
        atMost: 500,
      },
    ],
  ];
}

/** What starting the page and its engine takes, whatever the journal holds. */
async function reloadEmpty(rig: Rig): Promise<number> {
  await sleep(STORED_WITHIN_MS);
  await leave(rig);

  await rig.page.goto(new URL('activity', rig.url).href, { waitUntil: 'commit' });
  return rig.page.evaluate((selector) => probes.shown(selector), LIVE);
}

async function reload(rig: Rig, openingMs: number): Promise<Figure[]> {
  const { page, url } = rig;

  await leave(rig);
  const floor = await page.evaluate(() => probes.readJournal());
  assert.ok(floor.entries >= EVENTS, `Only ${floor.entries} events were stored.`);

  await page.goto(new URL('activity', url).href, { waitUntil: 'commit' });
  const ms = await page.evaluate((selector) => probes.shown(selector), ALL_HELD);
  const liveMs = await page.evaluate((selector) => probes.shown(selector), LIVE);

  return [
    { name: 'Floor: reading the journal and JSON.parse', value: floor.ms, unit: 'ms' },
    { name: 'Reload, until the screen is back', value: ms, unit: 'ms' },
    { name: 'That over the floor', value: ms / floor.ms, unit: '×', atMost: 1 },
    { name: 'Reload, until all is replayed and live', value: liveMs, unit: 'ms' },
    { name: 'That too over the floor', value: liveMs / floor.ms, unit: '×', atMost: 1 },
    { name: 'Opening time travel', value: openingMs, unit: 'ms' },
    {
      name: 'Opening time travel over the floor',
      value: openingMs / floor.ms,
      unit: '×',
      atMost: 1,
    },
  ];
}

async function search({ page }: Rig): Promise<Figure[]> {
  const times: number[] = [];

  for (const text of SEARCHES) {
    const fill = (): Promise<void> => page.getByRole('searchbox').fill(text);
    times.push(await timeAnswer(page, { input: 'input', until: 'list' }, fill));
  }

  return [
    { name: 'Search, median', value: median(times), unit: 'ms' },
    { name: 'Search, slowest', value: Math.max(...times), unit: 'ms', atMost: 100 },
  ];
}

async function reloadUnderLoad(rig: Rig): Promise<Figure[]> {
  const { page, feeder, url } = rig;

  await leave(rig);
  const streaming = feeder.stream(LOAD, 60 * LIVE_RATE, LIVE_RATE);

  await page.goto(new URL('activity', url).href, { waitUntil: 'commit' });
  const selector = `[data-total]:not([data-total="${EVENTS}"]) [data-activity]`;
  const ms = await page.evaluate((live) => probes.shown(live), selector);

  await page.getByRole('searchbox').focus();
  const typing = await timeAnswers(page, { input: 'keydown' }, 24, typeAndDelete(page, 'move'));

  await page.getByLabel('Failures only').check();
  await page
    .locator('[data-activity]', { hasNotText: 'task.failed' })
    .first()
    .waitFor({ state: 'hidden' });
  await page.locator('[data-activity]', { hasText: 'task.failed' }).first().waitFor();

  await Promise.all([feeder.stop(), streaming]);

  return [
    {
      name: 'Reload at 1,000 events/s, until a new one shows',
      value: ms,
      unit: 'ms',
      atMost: 1000,
    },
    responseFigure('Keystroke to frame after it', typing),
  ];
}

/** Waits for the engine to end too, so that the next load has to start from the journal. */
async function leave({ page, browser, url }: Rig): Promise<void> {
  await openBarePage(page, new URL('config.json', url));

  for (let tries = 0; (await targetsOf(browser, 'shared_worker')).length > 0; tries += 1) {
    assert.ok(tries < 600, 'The engine outlived its last tab.');
    await sleep(100);
  }
}
