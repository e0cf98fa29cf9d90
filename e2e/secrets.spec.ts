import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { startRelay } from '../mock-server/nostr/index.ts';
import { author } from '../src/sources/didactyl/testing/notes.ts';
import { cardOf, deny, downloaded, expectLive, test } from './support/decisions.ts';
import { expect } from './support/index.ts';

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

test('a token planted on every source is masked wherever the console shows, stores or sends it', async ({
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

  const [queen, worker] = [author('queen'), author('worker')];

  const deck = await serve({
    graymatter: bus.url,
    swarmd: daemon.url,
    relay: [relay.url],
    didactyl: { queens: [queen.pubkey], trusted: [worker.pubkey] },
    watch: true,
    env: { SWARMDECK_SWARMD_TOKEN: daemon.token },
  });

  const unfocused = await context.newPage();
  await unfocused.addInitScript(recordNotifications);
  await unfocused.goto(deck.at('activity'));
  await page.bringToFront();
  await page.goto(deck.at('decisions'));
  await expectLive(unfocused, 'graymatter');
  await expect.poll(() => bus.subscribers('/topic/team-progress')).toBe(2);

  const command = `curl -H "Authorization: Bearer ${TOKEN}" https://api.example`;
  const at = Math.floor(Date.now() / 1000);
  const root = queen.root(`Count with ${TOKEN}`, [], at);

  bus.publish(`{"torn": "${TOKEN}`, '/topic/agents');
  bus.publish({ type: TOKEN, protocol: 'graymatter.swarm', version: TOKEN }, '/topic/agents');
  bus.publish(
    events.deployRequest({ correlationId: TOKEN, data: { title: `Use ${TOKEN}`, command } }),
  );
  relay.broadcast(JSON.stringify(['NOTICE', TOKEN]));
  relay.add(root);
  relay.add(worker.reply(root, `Is ${TOKEN} right?`, { type: 'question', at }));
  const ask = daemon.askRunPermission({ command });

  await expect.poll(() => unfocused.evaluate('raised.length')).toBe(3);
  await deny(cardOf(page, ask), `Do not use ${TOKEN}`);
  await expect(cardOf(page, ask)).toHaveAttribute('data-state', 'denied');

  const navigation = page.getByRole('navigation');
  const outlets: Record<string, string> = { decisions: await page.content() };

  outlets.history = await downloaded(page, 'Export JSON');
  outlets.spreadsheet = await downloaded(page, 'Export CSV');

  await navigation.getByRole('link', { name: 'Activity' }).click();
  await page.locator('[data-activity]', { hasText: 'Use' }).last().click();
  await expect(page.getByRole('region', { name: 'Event' })).toBeVisible();
  outlets.activity = await page.content();
  outlets.events = await downloaded(page, 'Export');

  await navigation.getByRole('link', { name: 'Settings' }).click();
  await expect(page.locator('[data-source-card="graymatter"]')).toContainText(/1 × .*JSON/i);
  expect(await page.content()).not.toContain('PLANTED');

  await page.getByRole('button', { name: 'Rewind' }).click();
  await page.locator('[data-travel]').getByRole('button', { name: 'Export' }).click();
  outlets.recording = await downloaded(page, 'Save');

  outlets.notifications = JSON.stringify(await unfocused.evaluate('raised'));
  outlets.storage = JSON.stringify(await context.storageState({ indexedDB: true }));

  for (const name of readdirSync(deck.dataDir).filter((each) => each.endsWith('.jsonl'))) {
    outlets[name] = readFileSync(join(deck.dataDir, name), 'utf8');
  }

  for (const [name, text] of Object.entries(outlets)) {
    expect(text, name).toMatch(/‹masked \d+›/);
    expect(text.match(/.{0,80}PLANTED/)?.[0], name).toBeUndefined();
  }

  const addresses = await page.evaluate('navigation.entries().map(({ url }) => url)');
  expect(JSON.stringify([addresses, deck.lines])).not.toContain('PLANTED');
});
