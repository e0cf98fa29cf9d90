import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { RELEASE_OWNER, startGrayMatter } from '../../../mock-server/index.ts';
import { BUS_AUTHORIZATION } from '../../../src/decisions/api.ts';
import { runSource } from '../../../src/model/testing/harness.ts';
import { graymatter } from '../../../src/sources/graymatter/index.ts';
import { startConsole, until } from '../../testing/requests.ts';
import { keep } from '../../testing/scratch.ts';

export const basic = ({ username, password }) => ({
  [BUS_AUTHORIZATION]: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
});

export const bearer = (token) => ({ [BUS_AUTHORIZATION]: `Bearer ${token}` });

/** A stand-in bus and a server that listens to it. Calls are made as the release owner. */
export async function watched({ bus: busSettings = {}, ...settings } = {}) {
  const bus = await keep(startGrayMatter(busSettings));

  const server = busSettings.plainBroker
    ? await startConsole({ broker: [bus.wsUrl], ...settings }, basic(RELEASE_OWNER))
    : await startConsole({ graymatter: bus.url, ...settings }, bearer(bus.tokenFor()));

  return { bus, server };
}

/** The entries in the server's log, oldest first. */
export async function entriesOf(server, headers = undefined) {
  return (await server.call('v1/events?limit=1000', undefined, headers)).body.items;
}

/** Publishes in order, and waits until the server has stored the last. */
export async function heard({ bus, server }, ...published) {
  for (const event of published) bus.publish(event);

  await until(async () =>
    expect((await server.call(`v1/events/${published.at(-1).eventId}`)).status).toBe(200),
  );
  return published[0];
}

/** The page's own source, on the server's config. */
export async function openPage(server, options = {}) {
  const config = (await server.call('config.json')).body;

  // Its addresses are relative to the server, and a browser would add the cookie.
  const withKey = (url) => server.at(new URL(url).pathname + new URL(url).search);
  const network = {
    baseUrl: server.localUrl,
    fetch: (url, init) => fetch(withKey(url), init),
    openSocket: (url, protocols) => new WebSocket(withKey(url).replace('http', 'ws'), protocols),
  };

  const page = runSource(graymatter, { config, network, ...options });

  onTestFinished(() => page.connection.close());

  return {
    ...page,
    isLive: () =>
      until(() => expect(page.status).toMatchObject({ state: 'live', catchingUp: false })),
    holds: ({ eventId }) => page.look().events.has(`graymatter:${eventId}`),
  };
}
