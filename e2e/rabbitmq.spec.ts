import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { Client } from '@stomp/stompjs';
import { WebSocket } from 'ws';
import { events } from '../mock-server/index.ts';
import { expect, expectLink, test } from './support/index.ts';
import { needProgram } from './support/programs.ts';
import { RABBIT_ACCOUNT, RABBITMQ, startRabbit } from './support/rabbitmq.ts';

needProgram('RabbitMQ', RABBITMQ);

const COMMANDS = '/topic/agent-commands';

const SETTINGS = {
  watch: true,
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
    connectHeaders: RABBIT_ACCOUNT,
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

  return { heard, publish, close: () => client.deactivate({ force: true }) };
}

function journalIn(dataDir: string) {
  const name = readdirSync(dataDir).find((file) => file.startsWith('journal-'));
  return name ? readFileSync(join(dataDir, name), 'utf8') : '';
}

async function signIn(page: Page, password: string) {
  await page.getByLabel('User name').fill(RABBIT_ACCOUNT.login);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

const cardOf = (page: Page, { correlationId }) =>
  page.locator(`[data-decision="${correlationId}"]`).first();

test('through RabbitMQ a person signs in, approves an earlier request and sees who is live', async ({
  page,
  keep,
  serve,
}) => {
  test.slow();

  const [node] = (await keep(startRabbit(1))).nodes;
  const deck = await serve({ ...SETTINGS, broker: node.url });
  const agent = await keep(connectAgent(node.url));

  await expect.poll(() => deck.lines).toContain('Keeping watch on the bus.');
  const request = events.deployRequest({ environment: 'production' });
  const card = cardOf(page, request);

  // RabbitMQ takes a moment to bind each subscription. A repeat of an event has no effect.
  await expect(() => {
    agent.publish(COMMANDS, request);
    expect(journalIn(deck.dataDir)).toContain(request.eventId);
  }).toPass({ timeout: 60_000 });

  await page.goto(deck.at('decisions'));
  await expectLink(page, 'graymatter', 'sign-in');

  await signIn(page, 'not-the-password');
  await expect(page.getByRole('form', { name: /Sign in/ }).getByRole('alert')).toBeVisible();
  await expect(card).toHaveCount(0);

  await signIn(page, RABBIT_ACCOUNT.passcode);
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
    await signIn(page, RABBIT_ACCOUNT.passcode);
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
    await expect(page.getByText('The console was not listening').first()).toBeVisible();
  });
}
