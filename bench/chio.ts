/** How long verifying takes beside its bare cryptography. Alone: `npx tsx bench/chio.ts`. */

import { fileURLToPath } from 'node:url';
import { type Browser, chromium } from '@playwright/test';
import { build } from 'vite';
import { findChromium, QUIET_ARGUMENTS } from '../scripts/lib/chromium.js';
import type { Timings, Trial } from './chio/measure.ts';

/** Medians. `ratio` is the median of each round's time over the floor measured just before it. */
export interface ChioFigure extends Omit<Timings, 'verifyMs' | 'floorMs'> {
  tasks: number;
  profile: Trial['profile'];
  verifyMs: number;
  floorMs: number;
  ratio: number;
}

/** The wrapped profile stops at 1,024 tasks, so growth is measured in the plain one. */
const TRIALS: Trial[] = [
  { tasks: 1000, profile: 'wrapped', rounds: 9 },
  { tasks: 1000, profile: 'plain', rounds: 9 },
  { tasks: 10_000, profile: 'plain', rounds: 3 },
];

/** Answered within the browser. It is localhost so that the worker gets WebCrypto. */
const ORIGIN = 'http://localhost';

export async function measureChio(browser: Browser, trials = TRIALS): Promise<ChioFigure[]> {
  const script = await buildWorker();
  const page = await browser.newPage();
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto(ORIGIN);

  const figures: ChioFigure[] = [];
  for (const trial of trials) {
    const { verifyMs, floorMs, ...size } = await page.evaluate(runInWorker, { script, trial });

    figures.push({
      tasks: trial.tasks,
      profile: trial.profile,
      ...size,
      verifyMs: median(verifyMs),
      floorMs: median(floorMs),
      ratio: median(verifyMs.map((ms, round) => ms / (floorMs[round] ?? Number.NaN))),
    });
  }

  await page.close();
  return figures;
}

async function buildWorker(): Promise<string> {
  const entry = fileURLToPath(new URL('./chio/measure.ts', import.meta.url));
  const built = await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, target: 'es2023', lib: { entry, formats: ['iife'], name: 'bench' } },
  });

  const [result] = [built].flat();
  if (!result || !('output' in result)) throw new Error('The benchmark’s worker was not built.');
  return result.output[0].code;
}

function runInWorker({ script, trial }: { script: string; trial: Trial }): Promise<Timings> {
  const worker = new Worker(URL.createObjectURL(new Blob([script])));

  return new Promise<Timings>((resolve, reject) => {
    worker.addEventListener('message', ({ data }) => resolve(data));
    worker.addEventListener('error', ({ message }) => reject(new Error(message)));
    worker.postMessage(trial);
  }).finally(() => worker.terminate());
}

function median(values: number[]): number {
  const middle = values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];
  return Math.round((middle ?? Number.NaN) * 100) / 100;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_ARGUMENTS });
  console.table(await measureChio(browser).finally(() => browser.close()));
}
