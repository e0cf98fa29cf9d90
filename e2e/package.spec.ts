import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../scripts/lib/run.js';
import { ownerAt } from './support/api.ts';
import { launch, scratchHome, startProgram } from './support/command.ts';
import { expect, expectLink, test } from './support/index.ts';

const npm = (cwd: string, ...args: string[]) => promisify(execFile)('npm', args, { cwd });

/** It is checked with no types but the package's own, and the wrong call shows that they bite. */
const AGENT = `
import { connect, type State } from 'swarmdeck/agent';

const agent = await connect({ name: 'shipper' });
const answer = await agent.ask(
  { title: 'Ship 4.15', command: './deploy.sh', environment: 'staging' },
  { onOpen: ({ url }) => console.error(url) },
);

const state: State = answer.state;
console.log(state, answer.approvers.join());
await agent.close();

// @ts-expect-error A request needs a title.
export const wrong = () => agent.ask({});
`;

const PRINT_LOADED = `
import { appendFileSync } from 'node:fs';

export function load(url, context, next) {
  if (url.startsWith('file:')) appendFileSync('loaded', url + '\\n');
  return next(url, context);
}
`;

test('the packed package, installed elsewhere, verifies a bundle, serves the demo, and takes agents and hooks', async ({
  page,
  keep,
}) => {
  test.slow();

  const home = await keep(scratchHome());
  writeFileSync(join(home.path, 'package.json'), '{}');

  const packed = await npm(ROOT, 'pack', '--silent', '--pack-destination', home.path);
  const archive = `./${packed.stdout.trim()}`;
  await npm(home.path, 'install', '--prefer-offline', '--no-audit', '--engine-strict', archive);

  const installed = join(home.path, 'node_modules', '.bin', 'swarmdeck');
  const swarmdeck = (...args: string[]) => launch(args, home, installed);

  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect((await swarmdeck('--version').ended).stdout).toBe(`${version}\n`);

  const minted = await swarmdeck('mint', 'sample').ended;
  const trust = minted.stdout.match(/--\w+-key \w+/g).flatMap((pair) => pair.split(' '));
  const { status, stdout } = await swarmdeck('verify', 'sample/valid', '--json', ...trust).ended;
  expect([status, JSON.parse(stdout).verdict]).toEqual([0, 'verified']);

  const server = await keep(swarmdeck('--port', '0'));
  const owner = ownerAt(await server.ready());

  await page.goto(await server.ready());

  for (const source of ['graymatter', 'swarmd', 'didactyl'] as const)
    await expectLink(page, source);

  async function approved(...command: string[]) {
    const asker = await keep(startProgram([process.execPath, ...command], home));
    await owner.vote(await asker.id());

    return asker.ended;
  }

  expect(await approved(installed, 'ask', '--env', 'staging', '--', 'echo', 'ran')).toMatchObject({
    status: 0,
    stdout: 'ran\n',
  });

  await test.step('the hooks that it adds report a session, and pass on an approval', async () => {
    await swarmdeck('connect', 'claude', '--yes').ended;
    const { hooks } = JSON.parse(readFileSync(join(home.path, '.claude/settings.json'), 'utf8'));

    function fire(event: string, more = {}) {
      const input = { session_id: 'packed', cwd: home.path, hook_event_name: event, ...more };
      const line = `echo "$0" | ${hooks[event][0].hooks[0].command}`;

      return startProgram(['sh', '-c', line, JSON.stringify(input)], home).ended;
    }

    await fire('SessionStart');
    const asking = fire('PermissionRequest', {
      tool_name: 'Bash',
      tool_input: { command: 'make' },
    });
    const listed = async () => (await owner.call('v1/requests')).items.map(({ record }) => record);

    await expect.poll(listed).toHaveLength(2);
    await owner.vote((await listed()).find(({ state }) => state === 'pending').id);
    expect((await asking).stdout).toContain('"behavior":"allow"');

    await fire('SessionEnd');
    await page.goto((await server.ready()).replace('?', 'sessions?'));
    await expect(page.locator('[data-session]')).toHaveAttribute('data-state', 'ended');
  });

  writeFileSync(join(home.path, 'agent.mts'), AGENT);
  writeFileSync(join(home.path, 'hooks.mjs'), PRINT_LOADED);

  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const checked = launch(
    ['--strict', '--skipDefaultLibCheck', '--module', 'nodenext', 'agent.mts'],
    home,
    tsc,
  );
  expect(await checked.ended).toMatchObject({ status: 0, stdout: '' });

  expect(await approved('--loader', './hooks.mjs', 'agent.mjs')).toMatchObject({
    status: 0,
    stdout: 'approved owner\n',
  });

  const loaded = readFileSync(join(home.path, 'loaded'), 'utf8').trim().split('\n');
  const code = loaded.map((url) => readFileSync(new URL(url), 'utf8')).join('\n');

  // The first is in the SDK. The others are in the server's routes, its database and the command.
  const words = ['v1/requests', 'fastify', 'agent_tokens', 'libsql', 'commander'];
  expect(words.filter((word) => code.includes(word))).toEqual(['v1/requests']);
});
