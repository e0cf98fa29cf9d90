import { checkNothingDropped, flood, openConsole } from '../support/console.ts';
import { heapMegabytes } from '../support/devtools.ts';
import type { Figure, Measurement } from '../support/figures.ts';
import { type Rig, withRig } from '../support/rig.ts';
import { sized } from '../support/sizes.ts';

const BATCHES = sized(20, 4);
const BATCH_EVENTS = sized(50_000, 200);

/** Heaps over a million events, in the overview, which holds both every agent and every task. */
export const memoryVisible: Measurement = () =>
  withRig({ watch: false }, async (rig) => {
    await openConsole(rig, '');
    const figures = await weighMillion(rig);

    await checkNothingDropped(rig);
    return figures;
  });

export const memoryHidden: Measurement = () =>
  withRig({ watch: false }, async (rig) => {
    await openConsole(rig, '');

    const show = await rig.page.evaluateHandle(() => probes.hide());
    const figures = await weighMillion(rig);

    await show.evaluate((call) => call());
    await checkNothingDropped(rig);

    return figures;
  });

async function weighMillion(rig: Rig): Promise<Figure[]> {
  const pages: number[] = [];
  const totals: number[] = [];

  while (totals.length < BATCHES) {
    await flood(rig, { kind: 'mixed', agents: 1000 }, BATCH_EVENTS);

    const page = await heapMegabytes(rig.browser, 'page');
    pages.push(page);
    totals.push(page + (await heapMegabytes(rig.browser, 'shared_worker')));
  }

  // Caps are enforced in sweeps, so the heap is a sawtooth: compare peaks.
  const earlier = Math.max(...totals.slice(BATCHES / 4, BATCHES / 2));
  const later = Math.max(...totals.slice(-BATCHES / 4));

  return [
    { name: 'Page and worker, highest', value: Math.max(...totals), unit: 'MB', atMost: 150 },
    { name: 'The page alone, highest', value: Math.max(...pages), unit: 'MB' },
    { name: 'The last quarter over the second', value: later / earlier, unit: '×', atMost: 1.1 },
  ];
}
