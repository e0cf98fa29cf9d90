import { checkNothingDropped, openBarePage, openConsole } from '../support/console.ts';
import { AGENTS, type Delays, figuresOf, RATE, timeEvents } from '../support/eventToDom.ts';
import type { Measurement } from '../support/figures.ts';
import { type Rig, withRig } from '../support/rig.ts';

/** From an event's sending to its place in the DOM, at 1,000 a second over STOMP. */
export const latency: Measurement = async () => {
  const floor = await withRig({}, async (rig) => {
    await openBarePage(rig.page, new URL('config.json', rig.url));
    await rig.page.evaluate(() => probes.writeBusToPage());

    return time(rig, 1);
  });

  return [
    { name: 'Floor: a bare page, p95', value: floor.p95Ms, unit: 'ms' },
    ...figuresOf('Fleet', await timeView('fleet', AGENTS), floor),
    ...figuresOf('Activity', await timeView('activity', 1), floor),
  ];
};

function timeView(route: string, places: number): Promise<Delays> {
  return withRig({}, async (rig) => {
    await openConsole(rig, route);
    const delays = await time(rig, places);

    await checkNothingDropped(rig);
    return delays;
  });
}

function time({ page, feeder }: Rig, places: number): Promise<Delays> {
  return timeEvents(page, places, (count) =>
    feeder.stream({ kind: 'progress', agents: AGENTS, tasks: AGENTS }, count, RATE),
  );
}
