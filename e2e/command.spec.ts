import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { ownerAt } from './support/api.ts';
import { launch, scratchHome } from './support/command.ts';
import { expect, test } from './support/index.ts';

test('--demo needs no key, stores nothing, and stops cleanly', async ({ keep }) => {
  const home = await keep(scratchHome());
  const command = await keep(launch(['--demo', '--port', '0'], home));
  const url = await command.ready();

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect((await fetch(`${url}proxy/swarmd/v1/events`)).status).toBe(200);

  const { status, stdout, stderr } = await command.stop('SIGINT');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toContain('Playing the demo');
  expect(readdirSync(home.path)).toEqual([]);
});

test('a taken port and a wrong config file each get one clear line', async ({ keep }) => {
  const home = await keep(scratchHome());
  const { port } = new URL((await keep(startDaemon())).url);
  writeFileSync(join(home.path, 'deck.json'), '{ "readonly": true }');

  expect(await launch(['--demo', '--port', port], home).ended).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^Port \d+ on 127\.0\.0\.1 is already in use\..*--port.*\n$/),
  });

  expect(await launch(['--config', 'deck.json'], home).ended).toEqual({
    status: 2,
    stdout: '',
    stderr: 'deck.json: readonly: No such setting. It is spelt "readOnly".\n',
  });
});

test('a request made before any page was open outlives a killed server', async ({ page, keep }) => {
  const home = await keep(scratchHome());
  const bus = await keep(startGrayMatter());
  const args = ['--graymatter', bus.url, '--port', '0', '--data-dir', home.path];

  const first = await keep(launch(args, home));
  const owner = ownerAt(await first.ready());
  await bus.subscribed();

  const { correlationId, eventId } = bus.publish(events.deployRequest());
  await expect.poll(() => owner.read(eventId)).toMatchObject({ state: 'pending' });
  await first.stop('SIGKILL');

  const second = await keep(launch(args, home));
  await page.goto((await second.ready()).replace('?', 'decisions?'));

  const card = page.locator(`[data-decision="${correlationId}"]`).first();
  await expect(card).toHaveAttribute('data-state', 'pending');
  expect((await second.stop('SIGTERM')).status).toBe(0);
});
