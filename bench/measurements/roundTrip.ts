import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { fields } from '../../src/protocol/json.ts';
import { withBareServer } from '../support/bareServer.ts';
import { withBrowser } from '../support/browser.ts';
import { call, type Deck, withDeck } from '../support/deck.ts';
import { type Figure, type Measurement, percentile } from '../support/figures.ts';
import { withFeeder } from '../support/rig.ts';
import { sized } from '../support/sizes.ts';
import { builtInBus } from '../support/stomp.ts';

const WARM_UP = sized(3, 0);
const TIMED = sized(40, 2);
const RATE = sized(1000, 20);
const FRAME_MS = 1000 / 60;

interface Delays {
  toCard: number;
  toAsker: number;
}

/** From a request to its card, and from a click on Approve to the asker, while events pour in. */
export const roundTrip: Measurement = async ({ onPostgres }) => {
  const floor = await withBareServer((url) =>
    withBrowser(async ({ page }) => {
      await page.goto(url);
      return time(page, (route, body) => call(new URL(route, url), body));
    }),
  );

  const ours = await withDeck(onPostgres, timeUnderLoad);

  return [
    ...compare('Request to card', ours.toCard, floor.toCard),
    ...compare('Approve to asker', ours.toAsker, floor.toAsker),
  ];
};

function compare(name: string, own: number, floor: number): Figure[] {
  return [
    { name: `${name}: the floor, p95`, value: floor, unit: 'ms' },
    { name: `${name}: the console, p95`, value: own, unit: 'ms' },
    {
      name: `${name}: over the floor plus a frame`,
      value: own / (floor + FRAME_MS),
      unit: '×',
      atMost: 2.5,
    },
  ];
}

function timeUnderLoad(deck: Deck): Promise<Delays> {
  return withFeeder((feeder) =>
    withBrowser(async ({ page }) => {
      await page.goto(deck.link.replace('?', 'decisions?'));

      const [, delays] = await Promise.all([
        feeder.streamToBus(builtInBus(deck), { kind: 'mixed', agents: 50 }, 600 * RATE, RATE),
        time(page, deck.asAgent).finally(() => feeder.stop()),
      ]);

      return delays;
    }),
  );
}

async function time(page: Page, asAgent: Deck['asAgent']): Promise<Delays> {
  const trips: Delays[] = [];
  await page.locator('[data-state="live"]').first().waitFor({ state: 'attached' });

  while (trips.length < WARM_UP + TIMED) trips.push(await trip(page, asAgent, trips.length));

  const p95 = (leg: keyof Delays): number =>
    percentile(
      trips.slice(WARM_UP).map((each) => each[leg]),
      0.95,
    );
  return { toCard: p95('toCard'), toAsker: p95('toAsker') };
}

async function trip(page: Page, asAgent: Deck['asAgent'], index: number): Promise<Delays> {
  const id = `trip-${index}`;
  const card = `[data-request="${id}"]`;

  const moments = await page.evaluateHandle(
    (selector) => ({
      shown: probes.shown(selector).then((at) => performance.timeOrigin + at),
      clicked: new Promise<number>((resolve) =>
        addEventListener('click', ({ timeStamp }) => resolve(performance.timeOrigin + timeStamp), {
          capture: true,
          once: true,
        }),
      ),
    }),
    card,
  );

  // An uneven pace cannot fall into step with the page's timers.
  await sleep(30 + ((index * 37) % 90));

  const askedAt = now();
  await asAgent('v1/requests', { id, title: `Run migration ${index}`, command: 'make migrate' });

  const answered = asAgent(`v1/requests/${id}?wait=55`).then((reply) => {
    assert.equal(fields(reply).state, 'approved');
    return now();
  });

  const shownAt = await moments.evaluate(({ shown }) => shown);
  await page.locator(card).getByRole('button', { name: 'Approve', exact: true }).click();

  const toAsker = (await answered) - (await moments.evaluate(({ clicked }) => clicked));
  return { toCard: shownAt - askedAt, toAsker };
}

function now(): number {
  return performance.timeOrigin + performance.now();
}
