import { events, startGrayMatter } from '../mock-server/index.ts';
import { launch, scratchHome } from './support/command.ts';
import { expect, test } from './support/index.ts';

test('a 256 MB heap keeps 10,001 open requests and 230 settled ones of 500 kB', {
  tag: '@soak',
}, async ({ keep }) => {
  test.setTimeout(700_000);

  const bus = await keep(startGrayMatter());
  const home = await keep(scratchHome());
  const env = { ...home.env, NODE_OPTIONS: '--max-old-space-size=256' };
  const server = await keep(launch(['--port', '0', '--graymatter', bus.url], { ...home, env }));
  const { origin, search } = new URL(await server.ready());
  const get = (route: string, query = '') => fetch(`${origin}/${route}${search}${query}`);

  async function publish(batch) {
    for (const event of batch) bus.publish(event);

    await expect(async () => {
      expect((await get(`v1/events/${batch.at(-1).eventId}`)).status).toBe(200);
    }).toPass({ timeout: 300_000 });
  }

  const settled = () => {
    const request = events.deployRequest({ data: { notes: 'a b '.repeat(125_000) } });
    return [request, events.denial(request)];
  };

  await publish(Array.from({ length: 230 }, settled).flat());
  await publish(Array.from({ length: 10_001 }, () => events.deployRequest({ ttlMs: 3_600_000 })));

  const counts = { pending: 0, denied: 0 };

  for (let cursor = ''; cursor !== null; ) {
    const page = await (await get('v1/requests', `&cursor=${cursor}`)).json();

    for (const { state } of page.items) counts[state] += 1;
    cursor = page.cursor;
  }

  expect(counts).toEqual({ pending: 10_001, denied: 230 });
});
