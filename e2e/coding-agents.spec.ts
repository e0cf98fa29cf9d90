import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { startScriptedModel } from '../mock-server/models/index.ts';
import {
  configureCodex,
  newMachine,
  runClaude,
  runCodex,
  TOOLS_FOLDER,
  trustCodexHooks,
} from './support/codingAgents.ts';
import { deny } from './support/decisions.ts';
import { expect, test } from './support/index.ts';
import { buttonOf } from './support/page.ts';
import { needProgram } from './support/programs.ts';

needProgram('Claude Code and Codex', TOOLS_FOLDER);

function openCard(page: Page, text: string) {
  return page.locator('article[data-request][data-state="pending"]', { hasText: text });
}

async function approve(page: Page, text: string) {
  await buttonOf(openCard(page, text), 'Approve').click();
}

test('the real Claude Code does what the console says, and nothing unasked', async ({
  page,
  serve,
  keep,
}) => {
  const deck = await serve({ bus: true });
  const laptop = await keep(newMachine(deck, 'laptop', 'alice'));
  const file = (name: string) => join(laptop.project, name);
  const bash = (command: string) => ({ tool: 'Bash', input: { command } });
  const write = (name: string) => ({
    tool: 'Write',
    input: { file_path: file(name), content: 'x' },
  });
  const price = { file_path: file('src/price.txt') };

  await mkdir(file('src'));
  await writeFile(price.file_path, 'ten\n');

  const model = await keep(
    startScriptedModel({
      'Raise the price': [
        bash('touch approved.txt'),
        bash('touch denied.txt'),
        { tool: 'Read', input: price },
        { tool: 'Edit', input: { ...price, old_string: 'ten', new_string: 'eleven' } },
        write('src/covered.txt'),
        write('src/.envrc'),
        { tool: 'Agent', input: { description: 'Help', prompt: 'Be the helper' } },
      ],
      'Be the helper': [bash('touch helper.txt')],
      'Try it alone': [bash('touch alone.txt')],
    }),
  );

  const connected = await laptop.connect('claude');
  expect(connected).toMatchObject({ status: 0, stdout: expect.stringContaining(deck.localUrl) });
  expect(await laptop.swarmdeck(['doctor'])).toMatchObject({ status: 0 });

  await page.goto(deck.at('decisions'));
  const run = runClaude(laptop, { deck, model }, 'Raise the price');

  for (const fact of ['Raise the price', laptop.project, hostname(), 'alice']) {
    await expect(openCard(page, 'approved.txt')).toContainText(fact);
  }

  await approve(page, 'approved.txt');
  await deny(openCard(page, 'denied.txt'), 'Not on a Friday');

  await openCard(page, 'eleven')
    .getByLabel(`edits under ${file('src')}`)
    .check();
  await approve(page, 'eleven');

  await expect(page.locator('[data-standing]')).toContainText('used 1 time');
  await buttonOf(openCard(page, '.envrc'), 'Hand to terminal').click();

  await expect(openCard(page, 'helper.txt')).toContainText('general-purpose');
  await approve(page, 'helper.txt');
  expect(await run).toMatchObject({ status: 0 });

  const made = ['approved.txt', 'src/covered.txt', 'helper.txt'];
  expect([...made, 'denied.txt', 'src/.envrc'].filter((name) => existsSync(file(name)))).toEqual(
    made,
  );
  expect(await readFile(price.file_path, 'utf8')).toBe('eleven\n');
  expect(model.resultsOf('Raise the price')[1]).toContain('Not on a Friday');
  await expect(page.locator('[data-standing]')).toHaveCount(0);

  await page.goto(deck.at('sessions'));
  await expect(page.locator('[data-session]')).toHaveAttribute('data-state', 'ended');
  await page.getByRole('link', { name: 'Raise the price' }).click();

  const call = (text: string) => page.locator('[data-call]', { hasText: text });
  await expect(call('denied.txt')).toHaveAttribute('data-state', 'refused');
  await expect(page.locator('[data-subagent] [data-call]')).toHaveAttribute('data-state', 'done');

  await call('Edit').getByRole('button').click();
  await expect(call('Edit')).toContainText('structuredPatch');

  await deck.restart(async () => {
    expect(await runClaude(laptop, { deck, model }, 'Try it alone')).toMatchObject({ status: 0 });
  });

  expect(model.resultsOf('Try it alone')).toHaveLength(1);
  expect(existsSync(file('alone.txt'))).toBe(false);
});

test('the real Codex does what the console says, once its hooks are trusted', async ({
  page,
  serve,
  keep,
}) => {
  const deck = await serve({ bus: true });
  const laptop = await keep(newMachine(deck, 'laptop', 'bob'));
  const file = (name: string) => join(laptop.project, name);
  const adding = (name: string) => `*** Begin Patch\n*** Add File: ${name}\n+x\n*** End Patch\n`;
  const throughShell = (name: string) => `apply_patch <<'EOF'\n${adding(name)}EOF`;

  const shell = (cmd: string) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes' },
  });

  const model = await keep(
    startScriptedModel({
      'Add the pages': [
        shell('touch approved.txt'),
        shell('touch denied.txt'),
        { tool: 'apply_patch', input: adding('first.txt') },
        { tool: 'apply_patch', input: adding('covered.txt') },
        { tool: 'exec_command', input: { cmd: throughShell('outside.txt'), workdir: laptop.home } },
        { tool: 'exec_command', input: { cmd: `cd .. && ${throughShell('above.txt')}` } },
      ],
      'Try it alone': [shell('touch alone.txt')],
    }),
  );

  await configureCodex(laptop, model);
  const untrusted = expect.stringContaining('You have yet to trust the hooks');

  expect(await laptop.connect('codex')).toMatchObject({ status: 0, stdout: untrusted });
  expect(await laptop.swarmdeck(['doctor'])).toMatchObject({ status: 1, stdout: untrusted });

  await trustCodexHooks(laptop);
  expect(await laptop.swarmdeck(['doctor'])).toMatchObject({ status: 0 });

  await page.goto(deck.at('decisions'));
  const run = runCodex(laptop, { deck, model }, 'Add the pages');

  await approve(page, 'approved.txt');
  await deny(openCard(page, 'denied.txt'), 'Not on a Friday');

  await openCard(page, 'first.txt').getByLabel(`edits under ${laptop.project}`).check();
  await approve(page, 'first.txt');

  // These two patches read as if they were within the project, and are applied outside it.
  for (const name of ['outside.txt', 'above.txt']) {
    await expect(openCard(page, name)).toContainText(join(laptop.home, name));
    await deny(openCard(page, name), 'Stay in the project');
  }

  expect(await run).toMatchObject({ status: 0 });

  const made = ['approved.txt', 'first.txt', 'covered.txt'];
  const refused = ['denied.txt', '../outside.txt', '../above.txt'];
  expect([...made, ...refused].filter((name) => existsSync(file(name)))).toEqual(made);
  expect(model.resultsOf('Add the pages')[1]).toContain('Not on a Friday');

  await page.goto(deck.at('sessions'));
  await page.getByRole('link', { name: 'Add the pages' }).click();
  await expect(page.locator('[data-call]')).toHaveCount(6);

  await deck.restart(async () => {
    expect(await runCodex(laptop, { deck, model }, 'Try it alone')).toMatchObject({ status: 0 });
  });

  expect(model.resultsOf('Try it alone')).toHaveLength(1);
  expect(existsSync(file('alone.txt'))).toBe(false);
});
