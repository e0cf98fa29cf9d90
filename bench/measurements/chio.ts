import type { Page } from '@playwright/test';
import type { Timings, Trial } from '../inBrowser/chioWorker.ts';
import { withBrowser } from '../support/browser.ts';
import { bundle } from '../support/bundle.ts';
import { type Figure, type Measurement, median } from '../support/figures.ts';

/** Answered within the browser. It is localhost so that the worker gets WebCrypto. */
const ORIGIN = 'http://localhost';

/** Verifying a bundle, beside its bare signature checks and file hashes. */
export const chio: Measurement = () =>
  withBrowser(async ({ page }) => {
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto(ORIGIN);

    // The wrapped profile stops at 1,024 tasks, so growth is measured in the plain one.
    const wrapped = await time(page, { tasks: 1000, profile: 'wrapped', rounds: 7 });
    const plain = await time(page, { tasks: 1000, profile: 'plain', rounds: 7 });
    const large = await time(page, { tasks: 10_000, profile: 'plain', rounds: 1 });

    const largeMs = median(large.verifyMs);
    const growth = largeMs / median(plain.verifyMs);

    return [
      ...figuresOf('1,000 tasks, wrapped', wrapped),
      ...figuresOf('1,000 tasks, plain', plain),
      { name: '10,000 tasks, plain', value: largeMs, unit: 'ms' },
      { name: '10,000 tasks over 1,000', value: growth, unit: '×', atMost: 12 },
    ];
  });

async function time(page: Page, trial: Trial): Promise<Timings> {
  const script = await bundle('chioWorker.ts');

  return page.evaluate((given) => probes.startWorker(given.script).ask<Timings>(given.trial), {
    script,
    trial,
  });
}

function figuresOf(name: string, { verifyMs, floorMs }: Timings): Figure[] {
  const ratios = verifyMs.map((ms, round) => ms / (floorMs[round] ?? Number.NaN));

  return [
    { name: `${name}: floor`, value: median(floorMs), unit: 'ms' },
    { name, value: median(verifyMs), unit: 'ms' },
    { name: `${name}: over the floor`, value: median(ratios), unit: '×', atMost: 2 },
  ];
}
