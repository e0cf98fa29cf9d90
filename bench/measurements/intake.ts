import type { Load } from '../feeder/traffic.ts';
import { bundle } from '../support/bundle.ts';
import { checkNothingDropped, flood, openBarePage, openConsole } from '../support/console.ts';
import type { Measurement } from '../support/figures.ts';
import { type Rig, withRig } from '../support/rig.ts';
import { sized } from '../support/sizes.ts';

const LOAD: Load = { kind: 'mixed', agents: 1000 };

/** Sent twice. The first fills the feed and the journal, so that the second pays for trimming. */
const EVENTS = sized(60_000, 1000);

/** Events a second that the console takes in, with its journal on and Fleet open. */
export const intake: Measurement = async () => {
  const floor = await withRig({ watch: false }, rateOfBareWorker);
  const ours = await withRig({ watch: false }, rateOfConsole);

  return [
    { name: 'Floor: a worker with stompjs and JSON.parse', value: floor, unit: 'events/s' },
    { name: 'The console', value: ours, unit: 'events/s' },
    { name: 'The console over the floor', value: ours / floor, unit: '×', atLeast: 0.8 },
  ];
};

async function rateOfConsole(rig: Rig): Promise<number> {
  await openConsole(rig, 'fleet');
  await flood(rig, LOAD, EVENTS);
  const ms = await flood(rig, LOAD, EVENTS);

  await checkNothingDropped(rig);
  return (EVENTS * 1000) / ms;
}

async function rateOfBareWorker({ page, feeder, url }: Rig): Promise<number> {
  await openBarePage(page, new URL('config.json', url));

  const script = await bundle('stompWorker.ts');
  const worker = await page.evaluateHandle((code) => probes.startWorker(code), script);

  function untilArrived(count: number): Promise<unknown> {
    return worker.evaluate((it, wanted) => it.ask(wanted), count);
  }

  async function floodUntil(total: number): Promise<number> {
    await feeder.prepare(LOAD, EVENTS);
    const startedAt = performance.now();

    await Promise.all([untilArrived(total), feeder.release()]);
    return performance.now() - startedAt;
  }

  await feeder.subscribed();
  await floodUntil(EVENTS);

  return (EVENTS * 1000) / (await floodUntil(2 * EVENTS));
}
