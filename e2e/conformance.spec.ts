import type { Page } from '@playwright/test';
import { startGrayMatter } from '../mock-server/index.ts';
import { startRelay } from '../mock-server/nostr/index.ts';
import { fixtureJson, fixtureLines, hasFixtures } from '../src/testing/fixtureFiles.ts';
import { expect, expectLink, test } from './support/index.ts';
import { navigate, openView } from './support/page.ts';

test.skip(!hasFixtures, 'the conformance fixtures are not beside this checkout');

// Tall enough that no virtual list holds a row back.
test.use({ viewport: { width: 1440, height: 4000 } });

const each = (entries, pick) => Object.entries(entries).map(([id, entry]) => [id, ...pick(entry)]);

/** As an outside program reads the page: by attributes alone. Each item must occur once. */
function expectItems(page: Page, attributes: string[], items: string[][]) {
  const read = () =>
    page
      .locator(`[data-${attributes[0]}]`)
      .evaluateAll(
        (found, names) => found.map((at) => names.map((name) => at.dataset[name])).sort(),
        attributes,
      );

  return expect.poll(read).toEqual(items.toSorted());
}

test("the bus's frames can be read off the page", async ({ page, keep, serve }) => {
  const { now, directory, final, mustNotAppear } = fixtureJson('graymatter', 'expected.json');
  const bus = await keep(startGrayMatter());

  // The expected states are those of a page alone, where nobody can sign an approval.
  const deck = await serve({ graymatter: bus.url, now, watch: false });

  for (const record of directory.flatMap((file) => fixtureJson('graymatter', file))) {
    bus.directory.add(record);
  }

  await page.goto(deck.at('fleet'));
  await expectLink(page, 'graymatter');
  await bus.subscribed('/topic/team-progress');

  for (const line of fixtureLines('graymatter', 'frames.jsonl')) {
    bus.publish(JSON.parse(line).body, '/topic/messages');
  }

  const agents = each(final.roster, (row) => ['graymatter', row.presence, row.directory]);
  await expectItems(page, ['agent', 'source', 'presence', 'directory'], agents);

  await openView(page, 'Tasks');
  await expectItems(
    page,
    ['task', 'status'],
    each(final.tasks, (row) => [row.status]),
  );

  await openView(page, 'Decisions');
  for (const [id, state] of each(final.approvals, (row) => [row.state])) {
    await expect(page.locator(`[data-decision="${id}"]`)).toHaveAttribute('data-state', state);
  }

  for (const secret of mustNotAppear) {
    await page.goto(deck.at(`activity?q=${secret}`));
    await expect(page.locator('[data-total]')).toHaveAttribute('data-total', /^[1-9]/);
    await expect(page.locator('[data-activity]')).toHaveCount(0);
  }
});

test("the relay's threads can be read off the page", async ({ page, keep, serve }) => {
  const { settings, people, ids, ingest, threads } = fixtureJson('didactyl', 'expected.json');
  const relay = await keep(startRelay());

  const deck = await serve({
    relay: relay.url,
    now: settings.now * 1000,
    didactyl: {
      viewer: people[settings.viewer],
      admins: settings.admins.map((name) => people[name]),
      queens: settings.queens.map((name) => people[name]),
      answers: Object.fromEntries(
        Object.entries(settings.answers).map(([label, answer]) => [ids[label], answer]),
      ),
    },
  });

  // The stand-in checks nothing and keeps the first of an id, so forgeries are left out.
  const forged = new Set(ingest.rejected.map(({ line }) => line));

  for (const [index, line] of fixtureLines('didactyl', 'events.jsonl').entries()) {
    if (!forged.has(index + 1)) relay.add(JSON.parse(line));
  }

  await page.goto(deck.at('threads'));
  await expectItems(
    page,
    ['thread'],
    Object.keys(threads).map((label) => [ids[label]]),
  );

  for (const [label, { rootStanding, notes, score }] of Object.entries(threads)) {
    const standings = notes.map(({ note, standing }) => [ids[note], standing]);

    await navigate(page, `/threads/${ids[label]}`);
    await expectItems(page, ['note', 'standing'], [[ids[label], rootStanding], ...standings]);
    await expectItems(page, ['criterion', 'result'], Object.entries(score ?? {}));
  }
});
