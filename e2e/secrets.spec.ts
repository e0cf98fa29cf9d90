import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { startRelay } from '../mock-server/nostr/index.ts';
import { author } from '../src/sources/didactyl/testing/notes.ts';
import { cardOf, deny, test } from './support/decisions.ts';
import { expect, expectLink } from './support/index.ts';
import { buttonOf, downloaded, openView, storedIn } from './support/page.ts';

const TOKEN = 'ghp_PLANTED0123456789abcdef';

/** Leaves the tab unfocused, and records its notifications. */
function recordNotifications() {
  const raised = [];

  class Recorded {
    static permission = 'granted';

    constructor(...given) {
      raised.push(given);
    }

    close() {}
  }

  localStorage.setItem('swarmdeck.settings', '{"version":1,"notify":true}');
  Object.assign(window, { raised, Notification: Recorded });
  document.hasFocus = () => false;
}

async function startWebhook() {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await readText(request));
    response.end();
  });

  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { bodies, url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}

test('a secret planted on every source, and revealed once, is masked wherever the console shows, stores or sends it', async ({
  page,
  context,
  keep,
  serve,
}) => {
  const [bus, daemon, relay] = await Promise.all([
    keep(startGrayMatter()),
    keep(startDaemon()),
    keep(startRelay()),
  ]);

  const webhook = await keep(startWebhook());
  const [queen, worker] = [author('queen'), author('worker')];

  const deck = await serve({
    graymatter: bus.url,
    swarmd: daemon.url,
    relay: [relay.url],
    didactyl: { queens: [queen.pubkey], trusted: [worker.pubkey] },
    notifyUrl: webhook.url,
    notifyEvents: ['opened', 'settled'],
    env: { SWARMDECK_SWARMD_TOKEN: daemon.token },
  });

  const unfocused = await context.newPage();
  await unfocused.addInitScript(recordNotifications);
  await unfocused.goto(deck.at('activity'));
  await page.bringToFront();
  await page.goto(deck.at('decisions'));
  await expectLink(unfocused, 'graymatter');

  const command = `curl -H "Authorization: Bearer ${TOKEN}" https://api.example`;
  const at = Math.floor(Date.now() / 1000);
  const root = queen.root(`Count with ${TOKEN}`, [], at);

  bus.publish(`{"torn": "${TOKEN}`, '/topic/agents');
  bus.publish({ type: TOKEN, protocol: 'graymatter.swarm', version: TOKEN }, '/topic/agents');
  const request = bus.publish(
    events.deployRequest({
      eventId: 'planted',
      data: { title: `Use ${TOKEN}`, command },
    }),
  );
  bus.publish(
    events.followUp({ ...request, correlationId: TOKEN, eventId: TOKEN }, 'task.progress'),
  );
  relay.broadcast(JSON.stringify(['NOTICE', TOKEN]));
  relay.add(root);
  relay.add(worker.reply(root, `Is ${TOKEN} right?`, { type: 'question', at }));
  const ask = daemon.askRunPermission({ command: 'mysql -pPLANTED-2 shop' });

  await expect.poll(() => unfocused.evaluate('raised.length')).toBe(3);

  const deploy = page.locator(`[data-request="${request.eventId}"]`);
  await buttonOf(deploy, 'Reveal').click();
  await expect(deploy).toContainText(command);

  await deploy.getByLabel('Your name').fill('on-call');
  await deny(deploy, 'Use DB_PASS=PLANTED-3 instead');
  await expect(deploy).toHaveAttribute('data-state', 'denied');

  await deny(cardOf(page, ask), `Do not use ${TOKEN}`);
  await expect(cardOf(page, ask)).toHaveAttribute('data-state', 'denied');
  await expect.poll(() => webhook.bodies).toHaveLength(4);

  const outlets: Record<string, string> = { decisions: await page.content() };

  outlets.history = await downloaded(page, 'Export JSON');
  outlets.spreadsheet = await downloaded(page, 'Export CSV');

  await openView(page, 'Activity');
  await page.locator('[data-activity]', { hasText: 'Use' }).last().click();
  await expect(page.getByRole('region', { name: 'Event' })).toBeVisible();
  outlets.activity = await page.content();
  outlets.events = await downloaded(page, 'Export');

  await openView(page, 'Settings');
  await expect(page.locator('[data-source-card="graymatter"]')).toContainText(/1 × .*JSON/i);
  expect(await page.content()).not.toContain('PLANTED');

  await page.getByRole('button', { name: 'Rewind' }).click();
  await page.locator('[data-travel]').getByRole('button', { name: 'Export' }).click();
  outlets.recording = await downloaded(page, 'Save');

  outlets.notifications = JSON.stringify(await unfocused.evaluate('raised'));
  outlets.storage = await storedIn(page);

  outlets.webhooks = webhook.bodies.join('\n');
  outlets.dataFolder = readdirSync(deck.dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .join('\n');

  for (const [name, text] of Object.entries(outlets)) {
    expect(text, name).toMatch(/‹masked \d+›/);
    expect(text.match(/.{0,80}PLANTED/)?.[0], name).toBeUndefined();
  }

  const addresses = await page.evaluate('navigation.entries().map(({ url }) => url)');
  const session = await page.evaluate(() => JSON.stringify(sessionStorage));
  expect(JSON.stringify([addresses, session, deck.lines])).not.toContain('PLANTED');
});
