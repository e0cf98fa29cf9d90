import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/run.js';
import { expect } from '../support/index.ts';
import { openView } from '../support/page.ts';
import { needProgram } from '../support/programs.ts';
import { test } from './support.ts';

const example = (name: string) => join(ROOT, 'examples', name);

/** Runs a program twice: a person approves the first run and denies the second. */
async function approvedAndDenied(deck, command: string[], env = {}) {
  const endings = [];

  for (const ballot of [{}, { choice: 'deny', reason: 'Not today' }]) {
    const asker = await deck.run(command, env);
    const id = await asker.id();

    await deck.vote(id, ballot);
    endings.push({ ...(await asker.ended), request: await deck.read(id) });
  }

  expect(endings.map(({ request }) => request.outcome)).toEqual(['completed', null]);
  return endings;
}

test('the deploy script', async ({ startDeck }) => {
  const command = [example('deploy.sh'), 'staging', '4.15'];

  expect(await approvedAndDenied(await startDeck(), command)).toMatchObject([
    { status: 0, stdout: 'Deploying 4.15 to staging\n' },
    { status: 77, stdout: '' },
  ]);
});

test('the GitHub Actions step', async ({ startDeck }) => {
  const deck = await startDeck();
  const [, step] = /^ +run: (.+)$/m.exec(readFileSync(example('github-actions.yml'), 'utf8'));
  writeFileSync(join(deck.home, 'deploy.sh'), '#!/bin/sh\necho deployed\n', { mode: 0o755 });

  const [approved, denied] = await approvedAndDenied(deck, ['bash', '-e', '-c', step], {
    ...(await deck.remoteEnv('ci')),
    GITHUB_SERVER_URL: 'https://github.example',
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_RUN_ID: '42',
    GITHUB_REF_NAME: 'main',
    GITHUB_SHA: '0a1b2c3d',
  });

  expect([approved.stdout, denied.stdout]).toEqual(['deployed\n', '']);

  const card = JSON.stringify(approved.request.record.card);
  for (const shown of [
    'Ship main',
    '0a1b2c3d',
    'https://github.example/acme/shop/actions/runs/42',
  ]) {
    expect(card).toContain(shown);
  }
});

test('the Node worker', async ({ page, startDeck }) => {
  const deck = await startDeck();
  const worker = await deck.run(['node', example('worker.js')]);
  await worker.printed('stderr', /waiting for commands/);

  await page.goto(deck.at('fleet'));
  await expect(page.getByRole('main')).toContainText('builder');

  expect((await deck.call('v1/commands', { agentId: 'builder', action: 'release' })).status).toBe(
    200,
  );
  await deck.vote(await worker.id());
  await worker.printed('stdout', /Deployed 4.15/);

  await openView(page, 'Tasks');
  await expect(page.getByRole('main')).toContainText('Release 4.15');

  expect((await worker.stop('SIGTERM')).status).toBe(0);
});

test.describe(() => {
  needProgram('Python', '/usr/bin/python3');

  test('the Python client', async ({ startDeck }) => {
    const deck = await startDeck();
    const command = ['/usr/bin/python3', '-I', '-S', example('client.py')];

    expect(await approvedAndDenied(deck, command, await deck.remoteEnv('pruner'))).toMatchObject([
      { status: 0, stdout: 'Pruned the sessions\n' },
      { status: 1, stdout: '', stderr: expect.stringContaining('Not today') },
    ]);
  });
});

test.describe(() => {
  needProgram('LangGraph', example('langgraph/node_modules'));

  test('the LangGraph graph', async ({ startDeck }) => {
    const command = ['node', example('langgraph/graph.js')];

    expect(await approvedAndDenied(await startDeck(), command)).toMatchObject([
      { status: 0, stdout: 'Refunded 240 for order 1042\n' },
      { status: 0, stdout: 'No refund: Not today\n' },
    ]);
  });
});
