import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../scripts/lib/run.js';
import { launch, scratchHome } from './support/command.ts';
import { expect, expectLink, test } from './support/index.ts';

const npm = (cwd: string, ...args: string[]) => promisify(execFile)('npm', args, { cwd });

test('the packed package, installed elsewhere, verifies a bundle and serves the demo', async ({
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
  await page.goto(await server.ready());

  for (const source of ['graymatter', 'swarmd', 'didactyl'] as const)
    await expectLink(page, source);
});
