import { decode, npubEncode } from 'nostr-tools/nip19';
import { identity, startRelay, startSwarm } from '../mock-server/nostr/index.ts';
import { author } from '../src/sources/didactyl/testing/notes.ts';
import { expect, expectAccessible, expectLink, test } from './support/index.ts';
import { openView, press } from './support/page.ts';

test('a swarm joins the other views, and its question is answered from the queue', async ({
  page,
  serve,
  keep,
}) => {
  const swarm = await keep(startSwarm({ datasets: false }));
  const deck = await serve({ didactyl: swarm.settings });
  const request = swarm.ask('My queen, write a sonnet');

  await page.goto(deck.at('fleet'));
  await expect(page.locator(`[data-agent="${swarm.workers[0].pubkey}"]`)).toContainText(
    'Needs you',
  );

  await openView(page, 'Tasks');
  await expect(page.locator('[data-task][data-status="blocked"]').first()).toContainText(
    'Write a sonnet',
  );

  await openView(page, 'Activity');
  await expect(page.locator(`[data-activity="${request.id}"]`)).toContainText('Demo admin');

  await openView(page, 'Decisions');
  const card = page.locator('[data-decision]');
  await card.getByRole('textbox').fill('Make it rhyme with password=swordfish');
  await expect(card).toContainText('“swordfish” looks like a secret');
  await card.getByLabel('Not a secret').check();
  const send = card.getByRole('button', { name: /send|reply/i });
  await expect(send).toBeEnabled();
  await send.click();

  await expect(card).toHaveAttribute('data-state', 'answered');
  await expect(card).toHaveAttribute('data-delivery', 'completed');
});

test('a queued note outlives a reload, and the secret key stays in the page', async ({
  page,
  serve,
  keep,
}) => {
  const relay = await keep(startRelay({ faults: { swallowPublishes: true } }));
  const deck = await serve({ relay: [relay.url] });

  await page.goto(deck.at('threads'));
  await page.getByLabel('Request').fill(`My queen, sign with nsec1${'q'.repeat(58)}`);
  await expect(page.getByRole('alert')).toContainText('secret key');

  await page.getByLabel('Request').fill('My queen, is PASSWORD=changeme still the default?');
  await expect(page.getByText('“changeme” looks like a secret')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Ask', exact: true })).toBeDisabled();
  await page.getByLabel('Not a secret').check();
  await expect(page.getByText('a queen listens only to her own admin')).toBeVisible();
  await page.getByRole('button', { name: 'Ask', exact: true }).click();

  const delivery = page.locator('[data-request] [data-delivery]');
  await expect(page).toHaveURL(/threads\/[0-9a-f]{64}$/);
  await expect(delivery).toHaveAttribute('data-delivery', 'queued');

  // Leaving ends the worker, so only the journal can bring the note back.
  const address = page.url();
  await page.goto('about:blank');
  await expect.poll(() => relay.connectionCount).toBe(0);
  relay.faults.swallowPublishes = false;

  await page.goto(address);
  await expect(delivery).toHaveAttribute('data-delivery', 'relay-accepted');
  expect(relay.events().map(({ id }) => id)).toEqual([address.slice(-64)]);

  const { origins } = await page.context().storageState({ indexedDB: true });
  const [{ localStorage, indexedDB }] = origins;
  const { throwawaySecret } = JSON.parse(
    localStorage.find(({ name }) => name === 'swarmdeck.signer').value,
  );

  expect(JSON.stringify(indexedDB)).toContain('still the default?');
  expect(JSON.stringify([indexedDB, deck.lines, relay.events()])).not.toContain(throwawaySecret);
});

test('an extension signs in to a relay, starts a side thread and reports back', async ({
  page,
  context,
  serve,
  keep,
}) => {
  const relay = await keep(startRelay({ faults: { authRequired: 'everything' } }));
  const deck = await serve({ relay: [relay.url] });

  const owner = identity('owner');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.exposeFunction('signInExtension', owner.sign);
  await page.goto(deck.at('threads'));

  await expectLink(page, 'didactyl', 'sign-in');
  await page.evaluate((key) => {
    window.nostr = { getPublicKey: async () => key, signEvent: window.signInExtension };
  }, owner.pubkey);
  await page.getByRole('button', { name: 'Identify myself' }).click();
  await expectLink(page, 'didactyl');

  const dialog = page.getByRole('dialog');
  for (const [button, title] of [
    ['New thread', 'Hosting'],
    ['Side thread', 'Jurisdiction'],
  ]) {
    await page.getByRole('button', { name: button }).click();
    await expect(dialog.getByLabel('Sign with')).toHaveValue('extension');
    await dialog.getByLabel('Title').fill(title);
    await dialog.getByLabel('Problem').fill(`Settle the ${title}.`);
    await dialog.getByRole('button', { name: 'Start' }).click();
    await expect(page.getByRole('heading', { name: title })).toBeVisible();
  }

  await page.getByRole('button', { name: 'Report outcome' }).click();
  await dialog.getByLabel('What this side thread concluded').fill('Iceland.');
  await dialog.getByRole('button', { name: 'Post result' }).click();

  await page.getByRole('link', { name: 'Hosting', exact: true }).click();
  await expect(page.locator('[data-note]', { hasText: 'Iceland.' })).toContainText(
    'Refers to Jurisdiction',
  );
  await expect.poll(() => relay.events({ authors: [owner.pubkey] }).length).toBe(3);

  await page.getByRole('button', { name: 'Copy invitation' }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(decode(link.replace('nostr:', '')).data).toMatchObject({
    id: page.url().slice(-64),
    relays: [relay.url],
  });
});

test('a specialist is found, and counts once added to the roster', async ({
  page,
  serve,
  keep,
}) => {
  const relay = await keep(startRelay());
  const deck = await serve({ relay: [relay.url] });
  const dialog = page.getByRole('dialog');

  await page.goto(deck.at('threads'));
  await page.getByRole('button', { name: 'New thread' }).click();
  await dialog.getByLabel('Title').fill('Members only');
  await dialog.getByLabel('Policy').selectOption('roster');
  await dialog.getByLabel('Problem').fill('Renew the certificates.');
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(page.locator('[data-delivery="relay-accepted"]')).toBeVisible();

  const [root] = relay.events();
  const specialist = author('specialist');
  const claim = specialist.reply(root, 'Mine', { type: 'claim', at: root.created_at });
  relay.add(specialist.event(0, '{"name":"Certbot","specialty":["TLS"]}'));
  relay.add(claim);

  const note = page.locator(`[data-note="${claim.id}"]`);
  await expect(note).toHaveAttribute('data-standing', 'set-aside');

  await note.getByRole('button', { name: 'Add to roster' }).dblclick();
  await expect(note).toHaveAttribute('data-standing', 'counted');
  await expect(page.locator('[data-note]', { hasText: 'to the roster' })).toHaveText([
    /Added Certbot/,
  ]);

  await page.getByRole('button', { name: 'Change roster' }).click();
  await dialog.getByLabel('public key').fill(specialist.pubkey);
  await dialog.getByLabel('Remove this member').check();
  // Notes of one second are in no certain order.
  await page.clock.setSystemTime(Date.now() + 2000);
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(note).toHaveAttribute('data-standing', 'set-aside');

  await page.clock.setSystemTime(Date.now() + 4000);
  await page.getByRole('button', { name: 'Change roster' }).click();
  await dialog.getByLabel('public key').fill(` nostr:${npubEncode(specialist.pubkey)} `);
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(note).toHaveAttribute('data-standing', 'counted');

  await page.getByRole('link', { name: 'All threads' }).click();
  await expect(page.locator('[data-person]')).toHaveCount(2);
  await page.getByLabel('Find by name').fill('tls');
  await expect(page.locator('[data-person]')).toHaveText([/Certbot/]);
});

test('a draft is kept, and a note that every relay refuses reads Not sent', async ({
  page,
  serve,
  keep,
}) => {
  const relay = await keep(startRelay({ faults: { refusal: 'blocked: members only' } }));
  const at = Math.floor(Date.now() / 1000);
  const root = author('queen').root('Closed shop', [['swarm-policy', 'roster']], at);
  relay.add(root);

  const dialog = page.getByRole('dialog');
  const unsent = page.locator('[data-unsent]');

  await page.goto((await serve({ relay: [relay.url] })).at('threads'));
  await page.getByLabel('Request').fill('My queen, count');
  await page.getByRole('link', { name: 'Closed shop' }).click();

  await test.step('Escape and Back keep what was typed', async () => {
    await press(page, 'Reply to thread');
    await dialog.getByLabel('Type').selectOption('claim');
    await dialog.getByLabel('Your reply').fill('I will take it');
    await page.keyboard.press('Escape');

    await press(page, 'Reply to thread');
    await expect(dialog.getByLabel('Your reply')).toHaveValue('I will take it');
    await page.goBack();
    await expect(page.getByLabel('Request')).toHaveValue('My queen, count');

    await page.goForward();
    await press(page, 'Reply to thread');
    await expect(dialog.getByLabel('Type')).toHaveValue('claim');
  });

  await expect(dialog).toContainText('not on this thread’s roster');
  await press(page, 'Send');
  await expect(unsent).toContainText(/Not sent.*I will take it.*members only/);
  await expect(unsent).toBeInViewport();
  await expectAccessible(page);
  await press(page, 'Discard');
  await expect(page.getByText('I will take it')).toHaveCount(0);

  await press(page, 'Side thread');
  await dialog.getByLabel('Title').fill('Aside');
  await dialog.getByLabel('Problem').fill('Who pays?');
  await press(page, 'Start');
  await expect(page.getByText('Not sent', { exact: true }).first()).toBeVisible();
  await expect(page.locator('[data-thread] > header')).not.toContainText('Working');

  relay.faults.refusal = null;
  await press(page, 'Retry');
  await expect(page.locator('[data-thread] > header')).toContainText('Working');
  await expect(unsent).toHaveCount(0);
});

test('a thread of 10,000 notes can be used while its signatures are checked', {
  tag: '@soak',
}, async ({ page, serve, keep }) => {
  test.slow();
  const relay = await keep(startRelay());

  const start = Math.floor(Date.now() / 1000) - 10_000;
  const workers = ['one', 'two', 'three'].map((name) => author(name));
  const root = author('queen').root('A long haul', [], start);
  relay.add(root);
  for (let n = 0; n < 10_000; n++) {
    relay.add(workers[n % 3].reply(root, `Step ${n}`, { type: 'progress', at: start + n }));
  }

  const deck = await serve({ relay: [relay.url] });
  await page.goto(deck.at(`threads/${root.id}`));

  await page.getByLabel('Known answer').fill('42');
  await page.keyboard.press('Enter');
  await expect(page.locator('[data-criterion="answerCorrect"]')).toHaveAttribute(
    'data-result',
    'fail',
  );

  await expect(page.getByText('10,000 replies')).toBeVisible({ timeout: 200_000 });
  await page.locator('#view').evaluate((view) => view.scrollTo(0, view.scrollHeight));
  await expect(page.locator('[data-note]').last()).toContainText(/Step 99\d\d/);
  expect(await page.locator('[data-note]').count()).toBeLessThan(60);
});
