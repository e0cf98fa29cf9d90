import { fileURLToPath } from 'node:url';
import { author } from '../src/sources/didactyl/testing/notes.ts';
import { expect, test } from './support/index.ts';
import { needProgram } from './support/programs.ts';

const PACKAGE = new URL('./third-party-relay/', import.meta.url);

needProgram('third-party Nostr relay', fileURLToPath(new URL('node_modules', PACKAGE)));

test('reads, pages and posts on a relay that this project did not write', async ({
  page,
  serve,
  keep,
}) => {
  const { startThirdPartyRelay } = await import(new URL('relay.js', PACKAGE).href);
  const relay = await keep(startThirdPartyRelay({ defaultLimit: 2 }));

  const [admin, queen, worker, person] = ['admin', 'queen', 'worker', 'person'].map((name) =>
    author(name),
  );
  const start = Math.floor(Date.now() / 1000) - 300;
  const request = admin.note('My queen, count to seventy', [], start);
  const root = queen.root('Count to seventy', [['e', request.id, '', 'root']], start + 1);
  const untagged = person.reply(request, 'From an ordinary client', {
    parent: root,
    at: start + 2,
  });

  // Pages of twenty end part-way through a second.
  const steps = Array.from({ length: 70 }, (_, n) =>
    worker.reply(root, `Step ${n}`, { type: 'progress', at: start + 3 + Math.floor(n / 7) }),
  );
  const profile = worker.event(0, '{"name":"Counter"}', [], start);
  for (const event of [profile, request, root, untagged, ...steps]) await relay.add(event);
  expect(await relay.find({ kinds: [1], limit: 500 })).toHaveLength(20);

  const deck = await serve({ relay: [relay.url] });
  await page.goto(deck.at(`threads/${root.id}`));

  await expect(page.locator('[data-note]')).toHaveCount(72);
  await expect(page.locator('[data-request]')).toContainText('count to seventy');
  await expect(page.locator(`[data-note="${steps[0].id}"]`)).toContainText('Counter');
  await expect(page.locator('[data-relay]')).toHaveText(`${relay.url}Live`);

  await page.getByRole('button', { name: 'Reply to thread' }).click();
  await page.getByLabel('Your reply').fill('Keep going');
  await page.getByRole('button', { name: 'Send' }).click();

  const ours = page.locator('[data-note]', { hasText: 'Keep going' }).locator('[data-delivery]');
  await expect(ours).toHaveAttribute('data-delivery', 'relay-accepted');

  const [stored] = await relay.find({ '#p': [queen.pubkey] });
  expect(stored).toMatchObject({
    content: 'Keep going',
    tags: [
      ['e', root.id, relay.url, 'root'],
      ['t', 'didactyl-swarm'],
      ['p', queen.pubkey],
    ],
  });

  await relay.add(worker.reply(root, 'Will do', { parent: stored, at: stored.created_at }));
  await expect(ours).toHaveAttribute('data-delivery', 'peer-observed');
});
