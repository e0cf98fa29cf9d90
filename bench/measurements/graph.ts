import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { openView } from '../../e2e/support/page.ts';
import type { Frames } from '../inBrowser/frames.ts';
import { checkNothingDropped, flood, openConsole } from '../support/console.ts';
import type { Measurement } from '../support/figures.ts';
import { timeAnswer } from '../support/input.ts';
import { withRig } from '../support/rig.ts';

const TASKS = 10_000;
const UPDATE_RATE = 200;

const PAN_MOVES = 400;
const MOVE_EVERY_MS = 8;

/** Opening and panning a tree of 10,000 tasks. Its code is fetched as part of the opening. */
export const graph: Measurement = () =>
  withRig({}, async (rig) => {
    const { page, feeder } = rig;

    await openConsole(rig, 'fleet');
    await flood(rig, { kind: 'tree' }, TASKS + 1);

    const until = { selector: '.react-flow__node' };
    const opening = await timeAnswer(page, { input: 'click', until }, () =>
      openView(page, 'Tasks'),
    );
    await page.getByText(/of 10,00\d folded/).waitFor();

    const still = await pan(page);

    const load = { kind: 'progress', agents: 100, tasks: TASKS } as const;
    const updating = feeder.stream(load, 60 * UPDATE_RATE, UPDATE_RATE);
    const live = await pan(page);
    await Promise.all([feeder.stop(), updating]);

    await page.getByRole('button', { name: 'Fit' }).click();
    const whole = await pan(page);

    await checkNothingDropped(rig);
    const mounted = Math.max(still.mostNodes, live.mostNodes, whole.mostNodes);

    return [
      { name: 'Opening', value: opening, unit: 'ms', atMost: 1000 },
      { name: 'Most nodes mounted', value: mounted, unit: '', atMost: 300 },
      { name: 'Panning', value: still.perSecond, unit: 'frames/s', atLeast: 50 },
      { name: 'Panning at 200 updates/s', value: live.perSecond, unit: 'frames/s', atLeast: 50 },
      { name: 'Panning, zoomed out to fit', value: whole.perSecond, unit: 'frames/s', atLeast: 50 },
    ];
  });

/** Drags the canvas round an ellipse, at a mouse's fixed rate, without waiting for the page. */
async function pan(page: Page): Promise<Frames> {
  const box = await page.locator('.react-flow').boundingBox();
  assert.ok(box, 'The graph is not on show.');

  const viewport = page.locator('.react-flow__viewport');
  const before = await viewport.getAttribute('style');
  const [x, y] = [box.x + 4, box.y + 4];
  const moves: Promise<void>[] = [];

  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.evaluate(() => probes.watchFrames());

  for (let move = 1; move <= PAN_MOVES; move += 1) {
    const angle = (move / PAN_MOVES) * 3.9 * Math.PI;

    moves.push(page.mouse.move(x + 300 * (1 - Math.cos(angle)), y + 200 * Math.sin(angle)));
    await sleep(MOVE_EVERY_MS);
  }

  const frames = await page.evaluate(() => probes.stopWatchingFrames());
  await Promise.all(moves);
  await page.mouse.up();

  assert.notEqual(await viewport.getAttribute('style'), before, 'The graph did not move.');
  return frames;
}
