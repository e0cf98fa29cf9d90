import assert from 'node:assert/strict';
import { openView } from '../../e2e/support/page.ts';
import { countEvents, openBarePage, openConsole } from '../support/console.ts';
import { AGENTS, type Delays, EVENTS, figuresOf, RATE, timeEvents } from '../support/eventToDom.ts';
import type { Measurement } from '../support/figures.ts';
import { type Rig, withRig } from '../support/rig.ts';

const SESSIONS = Array.from({ length: AGENTS }, (_, index) => `bench-${index}`);
const ONE_SESSION = SESSIONS.slice(0, 1);

/** A real daemon's own page beside ours, one at a time, each at 1,000 events a second. */
export const daemon: Measurement = async ({ daemonUrl: swarmd = '' }) => {
  function time({ page, feeder }: Rig, sessions: string[]): Promise<Delays> {
    return timeEvents(page, sessions.length, (count) =>
      feeder.streamToDaemon(swarmd, sessions, count, RATE),
    );
  }

  function timeTheirs(query: string, sessions: string[]): Promise<Delays> {
    return withRig({ swarmd }, async (rig) => {
      await rig.page.goto(new URL(query, swarmd).href);
      await rig.page.locator('#daemon .dot.on').waitFor();

      return time(rig, sessions);
    });
  }

  function timeOurs(view: string, sessions: string[]): Promise<Delays> {
    return withRig({ swarmd }, async (rig) => {
      await openConsole(rig, '');
      const before = await countEvents(rig.page);

      await openView(rig.page, view);
      const delays = await time(rig, sessions);

      assert.equal((await countEvents(rig.page)) - before, EVENTS, 'Not every event arrived.');
      return delays;
    });
  }

  const floor = await withRig({ swarmd }, async (rig) => {
    await openBarePage(rig.page, new URL('v1/health', swarmd));
    await rig.page.evaluate(() => probes.writeDaemonToPage().then(() => {}));

    return timeEvents(rig.page, 1, (count) =>
      rig.feeder.streamToDaemon(swarmd, SESSIONS, count, RATE),
    );
  });

  const theirFleet = await timeTheirs('?view=fleet', SESSIONS);
  const theirSession = await timeTheirs(`?session=${ONE_SESSION}`, ONE_SESSION);
  const fleet = await timeOurs('Fleet', SESSIONS);
  const activity = await timeOurs('Activity', ONE_SESSION);

  const lead = theirFleet.p95Ms / fleet.p95Ms;

  return [
    { name: 'Floor: a bare page, p95', value: floor.p95Ms, unit: 'ms' },
    { name: 'The daemon’s fleet view: event to DOM, p95', value: theirFleet.p95Ms, unit: 'ms' },
    { name: 'The daemon’s fleet view: long tasks', value: theirFleet.longTasks, unit: '' },
    { name: 'The daemon’s session view: event to DOM, p95', value: theirSession.p95Ms, unit: 'ms' },
    { name: 'The daemon’s session view: long tasks', value: theirSession.longTasks, unit: '' },
    ...figuresOf('Fleet', fleet, floor),
    { name: 'Fleet: ahead of the daemon’s fleet view', value: lead, unit: '×', atLeast: 10 },
    ...figuresOf('Activity', activity, floor),
  ];
};
