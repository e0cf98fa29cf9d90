import { Client } from '@stomp/stompjs';
import { WebSocket } from 'ws';
import { events } from '../mock-server/index.ts';
import { cardOf, signIn } from './support/decisions.ts';
import { expect, expectLink, type TestServer, test } from './support/index.ts';
import { needProgram } from './support/programs.ts';
import {
  RABBIT_ACCOUNT,
  RABBIT_HOST,
  RABBIT_ONLOOKER,
  RABBITMQ,
  startRabbit,
} from './support/rabbitmq.ts';

needProgram('RabbitMQ', RABBITMQ);

const COMMANDS = '/topic/agent-commands';

const APPROVER = { username: RABBIT_ACCOUNT.login, password: RABBIT_ACCOUNT.passcode };

const SETTINGS = {
  brokerHost: RABBIT_HOST,
  guardrails: { releaseOwners: [RABBIT_ACCOUNT.login] },
  env: {
    SWARMDECK_BROKER_LOGIN: RABBIT_ACCOUNT.login,
    SWARMDECK_BROKER_PASSCODE: RABBIT_ACCOUNT.passcode,
  },
};

/** An agent with a connection of its own to one node. */
async function connectAgent(url: string) {
  const heard: Record<string, unknown>[] = [];
  const client = new Client({
    webSocketFactory: () => new WebSocket(url, ['v12.stomp']),
    connectHeaders: {
      host: RABBIT_HOST,
      login: RABBIT_ACCOUNT.login,
      passcode: RABBIT_ACCOUNT.passcode.replace('\\', '\\\\'),
    },
    heartbeatIncoming: 0,
    heartbeatOutgoing: 0,
  });

  await new Promise((resolve) => {
    client.onConnect = () => {
      client.watchForReceipt('subscribed', resolve);
      client.subscribe(COMMANDS, ({ body }) => heard.push(JSON.parse(body)), {
        receipt: 'subscribed',
      });
    };
    client.activate();
  });

  function publish<Event>(destination: string, event: Event) {
    client.publish({ destination, body: JSON.stringify(event) });
    return event;
  }

  /** Resolves once RabbitMQ has taken all that was published before. */
  const flush = () =>
    new Promise((resolve) => {
      client.watchForReceipt('flushed', resolve);
      client.publish({ destination: '/topic/unheard', body: '', headers: { receipt: 'flushed' } });
    });

  return { client, heard, publish, flush, close: () => client.deactivate({ force: true }) };
}

async function read(deck: TestServer, route: string, { login, passcode } = RABBIT_ACCOUNT) {
  const authorization = `Basic ${Buffer.from(`${login}:${passcode}`).toString('base64')}`;
  const headers = { 'swarmdeck-bus-authorization': authorization, connection: 'close' };

  return (await fetch(deck.at(route), { headers })).json();
}

test('through RabbitMQ nothing is lost while the server is down, and a person signs in and approves', async ({
  page,
  keep,
  serve,
  openBrowser,
}) => {
  test.slow();

  const [node] = (await keep(startRabbit(1))).nodes;
  const agent = await keep(connectAgent(node.url));
  const deck = await serve({ ...SETTINGS, broker: node.url });

  const atReady = agent.publish(COMMANDS, events.deployRequest());
  const request = events.deployRequest({ environment: 'production' });
  const lapsed = events.deployRequest({ ttlMs: 1 });
  const notices = Array.from({ length: 1000 }, () =>
    events.event('audit.notice', events.agent('ticker')),
  );
  const latin1 = {
    destination: '/topic/messages',
    binaryBody: Buffer.from('{"payload":"café"}', 'latin1'),
  };
  const card = cardOf(page, request);

  await deck.restart(async () => {
    agent.client.publish(latin1);
    for (const notice of notices) agent.publish('/topic/messages', notice);
    for (const asked of [lapsed, request]) agent.publish(COMMANDS, asked);

    await agent.flush();
  });

  await test.step('the backlog is stored by the time that the server is ready, in order', async () => {
    const newest = await read(deck, 'v1/events?limit=1000');
    const oldest = await read(deck, `v1/events?cursor=${newest.cursor}`);
    const entries = [...oldest.items, ...newest.items].map(
      ({ entry }) => entry.input?.id ?? entry.refused,
    );

    expect(entries).toEqual([
      atReady.eventId,
      'bad-encoding',
      ...[...notices, lapsed, request].map(({ eventId }) => eventId),
    ]);
    expect(await read(deck, `v1/requests/${lapsed.eventId}`)).toMatchObject({ state: 'expired' });
    expect(await read(deck, `v1/requests/${atReady.eventId}`)).toMatchObject({
      record: { doubts: [] },
    });
  });

  await test.step('an account that may not read a topic is given none of it', async () => {
    const { items } = await read(deck, 'v1/events?limit=3', RABBIT_ONLOOKER);

    expect(items.map(({ entry }) => entry.input.id)).toEqual([notices.at(-1)?.eventId]);
    expect(await read(deck, 'v1/requests', RABBIT_ONLOOKER)).toMatchObject({ items: [] });
  });

  await test.step('a server that may not read a topic skips it, and keeps its queue', async () => {
    const env = {
      SWARMDECK_BROKER_LOGIN: RABBIT_ONLOOKER.login,
      SWARMDECK_BROKER_PASSCODE: RABBIT_ONLOOKER.passcode,
    };
    const limited = await serve({ ...SETTINGS, broker: node.url, env });
    const missed = events.event('audit.notice', events.agent('ticker'));

    await limited.restart(() => agent.publish('/topic/messages', missed) && agent.flush());

    expect(limited.lines.at(-1)).toMatch(/^Listening to the bus.*agent-commands is not allowed/);
    expect((await read(limited, 'v1/events')).items).toMatchObject([
      { entry: { input: { id: missed.eventId } } },
    ]);
  });

  await test.step('with no brokerHost the server says to set it', async () => {
    const { lines } = await serve({ ...SETTINGS, brokerHost: undefined, broker: node.url });
    expect(lines.at(-1)).toContain('brokerHost');
  });

  await page.goto(deck.at('decisions'));
  await expectLink(page, 'graymatter', 'sign-in');

  await signIn(page, { ...APPROVER, password: 'not-the-password' });
  await expect(page.getByRole('form', { name: /Sign in/ }).getByRole('alert')).toBeVisible();
  await expect(card).toHaveCount(0);

  await signIn(page, APPROVER);
  await card.getByLabel('Type the target').fill('shop.acme.example');
  await card.getByRole('button', { name: 'Approve' }).click();
  await expect(card).toHaveAttribute('data-state', 'approved');

  await expect
    .poll(() => agent.heard.at(-1))
    .toMatchObject({
      type: 'swarm.deploy.approved',
      parentEventId: request.eventId,
      source: { agentType: 'human', agentId: RABBIT_ACCOUNT.login },
      security: { productionAllowed: true },
    });

  agent.publish('/topic/agents', events.registered(events.agent('scout')));
  await page.getByRole('link', { name: /Fleet/ }).first().click();
  await expect(page.locator('[data-agent="scout-01"]')).toHaveAttribute('data-presence', 'online');

  await test.step('a page that listens alone refuses a Latin-1 frame, and stays connected', async () => {
    const alone = await openBrowser();

    await alone.goto((await serve({ ...SETTINGS, broker: node.url, watch: false })).at('settings'));
    await signIn(alone, APPROVER);
    await expectLink(alone, 'graymatter');

    // Had the first dropped the link, the second would be lost with it.
    agent.client.publish(latin1);
    agent.client.publish(latin1);
    await expect(alone.getByText('2 × bad-encoding')).toBeVisible();
  });
});

// The cluster takes as long to start as a dozen other tests, so only `npm run test:cluster` runs it.
if (process.env.SWARMDECK_CLUSTER) {
  test('when its node of a cluster dies, the console goes on through the other', async ({
    page,
    keep,
    serve,
  }) => {
    test.slow();

    const [doomed, survivor] = (await keep(startRabbit(2))).nodes;
    const deck = await serve({ ...SETTINGS, broker: [doomed.url, survivor.url] });
    const agent = await keep(connectAgent(survivor.url));

    await page.goto(deck.at('decisions'));
    await signIn(page, APPROVER);
    await expectLink(page, 'graymatter');

    const before = agent.publish(COMMANDS, events.deployRequest());
    await expect(cardOf(page, before)).toHaveAttribute('data-state', 'pending');

    // Numbered events, 20 a second, show how much the console missed.
    let sent = 0;
    const ticker = setInterval(() => {
      sent += 1;
      agent.publish(
        '/topic/messages',
        events.event('audit.notice', events.agent('ticker'), { eventId: `tick-${sent}-of-drill` }),
      );
    }, 50);
    await keep({ close: () => clearInterval(ticker) });

    await doomed.kill();
    await expect
      .poll(() => deck.lines.filter((line) => line.startsWith('Keeping')))
      .toHaveLength(2);
    await expectLink(page, 'graymatter');

    await cardOf(page, before).getByRole('button', { name: 'Approve' }).click();
    await expect(cardOf(page, before)).toHaveAttribute('data-state', 'approved');
    await expect.poll(() => agent.heard.at(-1)?.parentEventId).toBe(before.eventId);

    clearInterval(ticker);
    const after = agent.publish(COMMANDS, events.deployRequest());
    await expect(cardOf(page, after)).toHaveAttribute('data-state', 'pending');

    await page.goto(deck.at('activity'));
    await expect(page.locator(`[data-activity="tick-${sent}-of-drill"]`)).toBeVisible();

    // Besides the numbered events, the feed holds two requests and an approval.
    const heard = Number(await page.locator('[data-total]').getAttribute('data-total')) - 3;
    const missed = sent - heard;
    console.log(`The console missed ${missed} events, sent at up to 20 a second.`);

    await page
      .getByRole('link', { name: /Settings/ })
      .first()
      .click();
    await expect(page.getByText('The server was not listening').first()).toBeVisible();
  });
}
