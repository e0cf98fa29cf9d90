import type { Load } from '../feeder/traffic.ts';
import { checkNothingDropped, flood, openConsole } from '../support/console.ts';
import { type Measurement, responseFigure } from '../support/figures.ts';
import { timeAnswers, typeAndDelete } from '../support/input.ts';
import { withRig } from '../support/rig.ts';
import { sized } from '../support/sizes.ts';

const AGENTS = sized(10_000, 2000);
const HEARTBEATS: Load = { kind: 'heartbeats', agents: AGENTS };
const RATE = AGENTS / 10;

const INPUTS = sized(80, 8);
const SCROLL_PIXELS = 400;

/** Typing in and scrolling a roster of 10,000 agents, each with a heartbeat every ten seconds. */
export const bigFleet: Measurement = () =>
  withRig({}, async (rig) => {
    const { page, feeder } = rig;

    // From here, each digit that is typed or deleted changes the list tenfold.
    await openConsole(rig, 'fleet?q=worker-');
    await flood(rig, HEARTBEATS, AGENTS + 1);
    await page.locator(`[aria-setsize="${AGENTS}"]`).first().waitFor();

    const beating = feeder.stream(HEARTBEATS, 120 * RATE, RATE);

    await page.getByRole('searchbox').press('End');
    const typing = await timeAnswers(
      page,
      { input: 'keydown', until: 'list' },
      INPUTS,
      typeAndDelete(page, '1234'),
    );

    await page.mouse.move(800, 600);
    await page.mouse.wheel(0, 2 * SCROLL_PIXELS);
    const scrolling = await timeAnswers(page, { input: 'wheel', until: 'list' }, INPUTS, () =>
      page.mouse.wheel(0, SCROLL_PIXELS),
    );

    await Promise.all([feeder.stop(), beating]);
    await checkNothingDropped(rig);

    return [
      responseFigure('Keystroke to result', typing),
      responseFigure('Wheel to new rows', scrolling),
    ];
  });
