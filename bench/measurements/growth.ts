import { setTimeout as sleep } from 'node:timers/promises';
import type { Load } from '../feeder/traffic.ts';
import { checkNothingDropped, flood, openConsole } from '../support/console.ts';
import { rendererCpuMs } from '../support/devtools.ts';
import type { Figure, Measurement } from '../support/figures.ts';
import { withRig } from '../support/rig.ts';

interface Trial {
  route: string;
  load: Load;
  /** How many tasks to open first. Only those of the load go on, so their timelines are as long. */
  tasks?: number;
  /** Events sent beforehand, and events that are timed. */
  before: number;
  timed: number;
}

/** Long enough for the journal to be written and the slowest list to be redrawn, which count too. */
const SETTLE_MS = 700;

/** Processor time per event in the page and its workers, with ten times as much in the view. */
export const growth: Measurement = async () => [
  ...(await compare('agents', 1000, (agents) => ({
    route: 'fleet',
    load: { kind: 'heartbeats', agents },
    before: 20_000,
    timed: 30_000,
  }))),

  ...(await compare('tasks', 1000, (tasks) => ({
    route: 'tasks',
    load: { kind: 'progress', agents: 100, tasks: 1000 },
    tasks,
    before: 20_000,
    timed: 30_000,
  }))),

  ...(await compare('events of history', 5000, (before) => ({
    route: 'activity',
    load: { kind: 'mixed', agents: 100 },
    before,
    timed: 5000,
  }))),
];

async function compare(
  what: string,
  size: number,
  trialOf: (size: number) => Trial,
): Promise<Figure[]> {
  const small = await costOf(trialOf(size));
  const large = await costOf(trialOf(10 * size));

  return [
    { name: `With ${size.toLocaleString('en')} ${what}`, value: small, unit: 'µs/event' },
    { name: `With ${(10 * size).toLocaleString('en')} ${what}`, value: large, unit: 'µs/event' },
    { name: `Ten times the ${what}`, value: large / small, unit: '×', atMost: 1.5 },
  ];
}

function costOf({ route, load, tasks, before, timed }: Trial): Promise<number> {
  return withRig({ watch: false }, async (rig) => {
    await openConsole(rig, route);
    if (tasks) await flood(rig, { kind: 'progress', agents: 100, tasks }, tasks);
    await flood(rig, load, before);
    await sleep(SETTLE_MS);

    const spentBefore = await rendererCpuMs(rig.browser);
    await flood(rig, load, timed);
    await sleep(SETTLE_MS);
    const spent = (await rendererCpuMs(rig.browser)) - spentBefore;

    await checkNothingDropped(rig);
    return (spent * 1000) / timed;
  });
}
