import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeBlocksOf } from '../docs/testing/markdown.ts';
import { ROOT } from '../scripts/lib/run.js';
import { test } from './agents/support.ts';
import { scratchHome, startProgram } from './support/command.ts';
import { cardFor, deny } from './support/decisions.ts';
import { expect } from './support/index.ts';
import { buttonOf } from './support/page.ts';

test('"Approve your first deploy", as written', async ({ page, keep }) => {
  test.slow();

  const home = await keep(scratchHome());
  const env = { ...home.env, npm_config_update_notifier: 'false' };
  const blocks = codeBlocksOf('docs/guides/first-deploy.md').map(({ text }) => text);
  const [start, askToApprove, askToDeny] = blocks;

  expect(blocks).toHaveLength(3);

  /** Each line gets a process group, as in a terminal, so that npm's children end with it. */
  async function type(line: string) {
    const shell = startProgram(['sh', '-c', line], { cwd: ROOT, env, detached: true });
    let hasEnded = false;

    shell.ended.then(() => {
      hasEnded = true;
    });
    await keep({ close: () => hasEnded || (process.kill(-shell.pid, 'SIGKILL') && shell.ended) });

    return shell;
  }

  async function openCard(asker) {
    await page.goto(await asker.printed('stderr', /(http\S+\/decisions\/\S+)\n/));
    return cardFor(page, asker);
  }

  // The port is the one change, since the default one may be in use.
  const server = await type(`${start} -- --port 0`);

  await page.goto(await server.ready());
  await expect(page.locator('[data-demo]')).toBeVisible();

  const approved = await type(askToApprove);
  await buttonOf(await openCard(approved), 'Approve').click();
  expect(await approved.ended).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Shipped 4.15.'),
  });

  const denied = await type(askToDeny);
  await deny(await openCard(denied), 'Not today');
  expect(await denied.ended).toMatchObject({
    status: 77,
    stdout: expect.not.stringContaining('Shipped'),
    stderr: expect.stringContaining('Not today'),
  });
});

test('the agent in "Write an agent"', async ({ startDeck }) => {
  const deck = await startDeck();
  const { text } = codeBlocksOf('docs/guides/write-an-agent.md').find(({ lang }) => lang === 'js');

  // This link is all that `npm install <a folder>` makes.
  mkdirSync(join(deck.home, 'node_modules'));
  symlinkSync(ROOT, join(deck.home, 'node_modules', 'swarmdeck'));
  writeFileSync(join(deck.home, 'agent.mjs'), text);

  const agent = await deck.run(['node', 'agent.mjs']);
  await deck.vote(await agent.id());

  expect(await agent.ended).toMatchObject({ status: 0, stdout: 'Deployed 4.15\n' });
});
