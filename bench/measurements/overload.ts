import assert from 'node:assert/strict';
import { checkNothingDropped, flood, openConsole, untilOpenRequests } from '../support/console.ts';
import { type Measurement, responseFigure } from '../support/figures.ts';
import { timeAnswers, typeAndDelete } from '../support/input.ts';
import { withRig } from '../support/rig.ts';

const AGENTS = 1000;
const EVENTS = 250_000;
const REQUEST_EVERY = 10_000;
const KEYSTROKES = 36;

/** A backlog of a quarter of a million events, with requests among them, while somebody types. */
export const overload: Measurement = () =>
  withRig({ watch: false }, async (rig) => {
    const { page, feeder } = rig;

    await openConsole(rig, 'fleet?q=worker-');
    await flood(rig, { kind: 'heartbeats', agents: AGENTS }, 2 * AGENTS);
    await page.getByRole('searchbox').press('End');

    const requests = await feeder.prepare({ kind: 'mixed', agents: AGENTS }, EVENTS, REQUEST_EVERY);
    const behind = page.locator('[data-link]').filter({ hasText: 'behind' }).first();

    await Promise.all([feeder.release(), behind.waitFor()]);

    const answer = { input: 'keydown', until: 'list' } as const;
    const typing = await timeAnswers(page, answer, KEYSTROKES, typeAndDelete(page, '123'));
    assert.ok(await behind.isVisible(), 'The backlog was gone before the typing ended.');

    await untilOpenRequests(page, requests);
    await behind.waitFor({ state: 'hidden' });
    await checkNothingDropped(rig);

    return [responseFigure('Keystroke to result while behind', typing)];
  });
