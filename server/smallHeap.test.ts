import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished, vi } from 'vitest';
import { events, startGrayMatter } from '../mock-server/index.ts';
import { keep, scratchFolder } from './testing/scratch.ts';

/** The command as a process of its own, so that its heap can be limited. */
async function launch(bus, home) {
  const args = [
    '--max-old-space-size=256',
    '--import',
    'tsx',
    'cli/main.ts',
    '--port',
    '0',
    '--graymatter',
    bus.url,
  ];
  const child = spawn(process.execPath, args, {
    env: { HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));

  for await (const line of createInterface(child.stdout)) {
    const url = URL.parse(/ready at (\S+)/.exec(line)?.[1]);
    if (url === null) continue;

    return (route) =>
      fetch(`${url.origin}/${route}${route.includes('?') ? '&' : '?'}${url.searchParams}`);
  }

  throw new Error('The server ended before it was ready.');
}

it('keeps 10,001 open requests and 230 settled ones of 500 kB on a 256 MB heap', async () => {
  const bus = await keep(startGrayMatter());
  const home = scratchFolder();
  const get = await launch(bus, home);

  async function publish(batch) {
    for (const event of batch) bus.publish(event);

    const isStored = async () =>
      expect((await get(`v1/events/${batch.at(-1).eventId}`)).status).toBe(200);
    await vi.waitFor(isStored, { timeout: 300_000, interval: 200 });
  }

  const settled = () => {
    const request = events.deployRequest({ data: { notes: 'a b '.repeat(125_000) } });
    return [request, events.denial(request)];
  };

  await publish(Array.from({ length: 230 }, settled).flat());
  await publish(Array.from({ length: 10_001 }, () => events.deployRequest({ ttlMs: 3_600_000 })));

  const counts = { pending: 0, denied: 0 };

  for (let cursor = ''; cursor !== null; ) {
    const page = await (await get(`v1/requests?limit=200${cursor && `&cursor=${cursor}`}`)).json();

    for (const { state } of page.items) counts[state] += 1;
    cursor = page.cursor;
  }

  expect(counts).toEqual({ pending: 10_001, denied: 230 });
}, 700_000);
