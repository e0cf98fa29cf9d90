import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { test } from './agents/support.ts';
import { FIREFOX, startFirefox } from './support/firefox.ts';
import { expect } from './support/index.ts';
import { needProgram } from './support/programs.ts';
import { mint, onDisk, TRUSTING } from './support/proofs.ts';

needProgram('Firefox', FIREFOX);

const press = (tab: Page, name: string) =>
  tab.locator(`button:not([aria-disabled="true"])::-p-text(${name})`).click();

test('in Firefox a person signs in, approves an ask in one of two tabs, reloads and verifies a bundle', async ({
  keep,
  startDeck,
}) => {
  const deck = await startDeck(TRUSTING);
  const firefox = await keep(startFirefox());
  const tab = await firefox.openTab(`${deck.localUrl}decisions`);

  await test.step('sign in', async () => {
    const adding = await deck.run([
      'swarmdeck',
      'people',
      'add',
      'ada',
      '--role',
      'admin',
      '--json',
    ]);
    const { link } = JSON.parse((await adding.ended).stdout);

    await tab.locator('form input').fill(link);
    await press(tab, 'Continue');
    await press(tab, 'Accept');
    await tab.waitForSelector('[data-link="graymatter"][data-state="live"]');
  });

  const asker = await deck.ask(['--env', 'production', '--target', 'shop', '--', 'echo', 'ran']);
  const card = `[data-request="${await asker.id()}"]`;

  await test.step('approve in a second tab, which the first follows', async () => {
    await tab.waitForSelector(`${card}[data-state="pending"]`);

    const second = await firefox.openTab(`${deck.localUrl}decisions`);
    await second.locator(`${card} [name="typedTarget"]`).fill('shop');
    await press(second, 'Approve');

    expect(await asker.ended).toMatchObject({ status: 0, stdout: 'ran\n' });
    await second.close();
    await tab.waitForSelector(`${card}[data-state="approved"]`);
  });

  await test.step('reload', async () => {
    await tab.reload();
    await tab.waitForSelector(`${card}[data-state="approved"] ::-p-text(ada)`);
  });

  await test.step('verify a bundle, and save the report', async () => {
    await tab.locator('nav a::-p-text(Proofs)').click();

    const picker = await tab.waitForSelector('input[data-pick="files"]');
    await picker.uploadFile(onDisk('proof.tgz', (await mint()).archive));

    await tab.waitForSelector('[data-verdict="verified"]');
    await tab.waitForSelector('.react-flow ::-p-text(task-release)');
    await press(tab, 'Save report');

    await expect(() => {
      const name = readdirSync(firefox.downloads).find((file) => file.endsWith('.json'));
      const report = JSON.parse(readFileSync(join(firefox.downloads, name), 'utf8'));

      expect(report.verdict).toBe('verified');
    }).toPass();
  });

  expect(firefox.errors).toEqual([]);
});
