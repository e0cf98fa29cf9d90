import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cardFor, deny } from '../support/decisions.ts';
import { expect, expectAccessible } from '../support/index.ts';
import { buttonOf, openView } from '../support/page.ts';
import { test } from './support.ts';

const ECHO = ['--', 'echo', 'it ran'];

test('a token from Settings asks, and the card runs one command and refuses another', async ({
  page,
  startDeck,
}) => {
  const deck = await startDeck();

  await page.goto(deck.at('settings'));
  await page.getByLabel('Agent name').fill('shipper');
  await page.getByRole('button', { name: 'Make a token' }).click();

  const lines = await page.getByText('export SWARMDECK_TOKEN=').innerText();
  const env = Object.fromEntries([...lines.matchAll(/(\w+)=(\S+)/g)].map((pair) => pair.slice(1)));
  await expectAccessible(page);

  const script = 'printf "%s\\n" "$1"; exit 3';
  const ship = [
    '--env',
    'staging',
    '--title',
    'Ship 4.15',
    '--',
    'sh',
    '-c',
    script,
    'sh',
    '$HOME *',
  ];
  const [approved, denied] = [await deck.ask(ship, env), await deck.ask(ECHO, env)];

  await openView(page, 'Decisions');

  await expect(await cardFor(page, approved)).toContainText("'$HOME *'");
  await expect(await cardFor(page, approved)).toContainText(deck.home);
  await buttonOf(await cardFor(page, approved), 'Approve').click();
  expect(await approved.ended).toMatchObject({ status: 3, stdout: '$HOME *\n' });
  expect((await deck.read(await approved.id())).outcome).toBe('failed');

  await deny(await cardFor(page, denied), 'Not today');
  expect(await denied.ended).toMatchObject({ status: 77, stdout: '' });
  await denied.printed('stderr', /denied by owner: Not today/);

  const cutOff = await deck.ask(ECHO, env);
  await cutOff.id();
  await openView(page, 'Settings');
  await page.getByRole('button', { name: 'Remove shipper' }).click();
  await buttonOf(page.getByRole('dialog'), 'Remove').click();

  expect(await cutOff.ended).toMatchObject({ status: 69, stdout: '' });
});

test('nothing runs after Ctrl-C, a timeout, a broken guardrail or a wrong token', async ({
  startDeck,
}) => {
  const deck = await startDeck({ guardrails: { neverProduction: ['local'] } });

  const stopped = await deck.ask(ECHO);
  const id = await stopped.id();
  expect(await stopped.stop('SIGINT')).toMatchObject({ status: 75, stdout: '' });
  expect((await deck.read(id)).state).toBe('withdrawn');

  for (const [args, env, status] of [
    [['--timeout', '1s'], {}, 75],
    [['--env', 'production'], {}, 77],
    [[], { SWARMDECK_TOKEN: `swd_${'0'.repeat(40)}_${'A'.repeat(43)}` }, 69],
    [['--data-dir', 'empty'], {}, 69],
  ]) {
    const { ended } = await deck.ask([...args, ...ECHO], env);
    expect(await ended, args.join(' ')).toMatchObject({ status, stdout: '' });
  }
});

test('of two askers with one id only one runs, and it is passed a signal', async ({
  startDeck,
}) => {
  const deck = await startDeck();
  const args = ['--id', 'once', '--json', '--', 'sh', '-c', 'echo running; exec sleep 60'];
  const askers = [await deck.ask(args), await deck.ask(args)];

  for (const asker of askers) await asker.id();
  await deck.vote('once');

  const loser = await Promise.race(askers.map((asker) => asker.ended.then(() => asker)));
  const winner = askers.find((asker) => asker !== loser);
  expect(JSON.parse((await loser.ended).stdout)).toMatchObject({ state: 'used', exitStatus: 75 });

  await winner.printed('stdout', /running/);
  expect((await winner.stop('SIGTERM')).status).toBe(143);
  expect((await deck.read('once')).record.outcome.note).toBe('Ended by SIGTERM.');
});

test('a diff and a proof are attached, and the server checks the proof', async ({ startDeck }) => {
  const deck = await startDeck();
  await (await deck.run(['swarmdeck', 'mint', 'sample', '--export'])).ended;

  const diff = '--- a/x\r\n+++ b/x\r\n@@ -1 +1 @@\r\n-old\r\n+new\r\n';
  writeFileSync(join(deck.home, 'change.diff'), `\uFEFF${diff}`, 'utf16le');

  const asker = await deck.ask([
    '--title',
    'Ship',
    '--diff',
    'change.diff',
    '--proof',
    'sample/valid',
  ]);
  const { record } = await deck.vote(await asker.id());

  expect(record.card.exhibits).toMatchObject([{ kind: 'patch', text: diff }]);
  expect(record.ruling.proof).toMatchObject({ matchesClaim: true, fitForProduction: false });
  expect((await asker.ended).status).toBe(0);
});

test('doctor says what works, and the cure for what does not', async ({ startDeck }) => {
  const deck = await startDeck();
  const doctor = async (env?) => (await deck.run(['swarmdeck', 'doctor'], env)).ended;

  expect(await doctor()).toMatchObject({ status: 0, stdout: expect.stringMatching(/ok +clock/) });
  expect(await doctor({ SWARMDECK_TOKEN: 'swd_cut' })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAILED +token.*swarmdeck agents add/),
  });

  await deck.restart(async () => {
    expect((await doctor()).stdout).toMatch(/FAILED +server/);
  });
});
