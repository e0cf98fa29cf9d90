import { events, RELEASE_OWNER } from '../mock-server/index.ts';
import { cardOf, deny, holdVotes, signIn, test } from './support/decisions.ts';
import { expect, expectAccessible, expectLink } from './support/index.ts';
import { buttonOf, openView, storedIn } from './support/page.ts';

test('a denial that comes after the deploy has run changes nothing, and its sender is told', async ({
  page,
  withBus,
  openBrowser,
}) => {
  const { bus, deck } = await withBus({ as: RELEASE_OWNER });
  const request = bus.publish(events.deployRequest());
  const late = await openBrowser();
  const votes = await holdVotes(late);

  await late.goto(deck.at('decisions'));
  await signIn(late, RELEASE_OWNER);
  await Promise.all([votes.held, deny(cardOf(late, request), 'Wait for the freeze')]);

  await buttonOf(cardOf(page, request), 'Approve').click();
  await expect(cardOf(page, request)).toHaveAttribute('data-state', 'approved');
  bus.publish(events.followUp(request, 'deploy.qa-completed'));
  await expect(cardOf(late, request)).toContainText('The run completed');
  votes.release();

  await expect(cardOf(late, request)).toContainText('too late: release-owner has already approved');
  await expect(cardOf(late, request)).toHaveAttribute('data-state', 'approved');
  await expect(cardOf(late, request)).toHaveAttribute('data-verified', 'true');
  await expect(late.locator('[data-alarm]')).toHaveCount(0);
  expect(bus.sent.all().map(({ message }) => message.type)).not.toContain('swarm.deploy.denied');
});

test('an open tab takes up stricter guardrails, and keeps what was typed', async ({
  page,
  withBus,
}) => {
  const { bus, deck } = await withBus({ as: RELEASE_OWNER });
  const card = cardOf(page, bus.publish(events.deployRequest({ environment: 'production' })));

  await card.getByLabel('Type the target').fill('shop.acme.example');
  await card.getByLabel('Reason').fill('Checked the plan');
  await expect(buttonOf(card, 'Approve')).toBeEnabled();

  await deck.restart(() => expect(buttonOf(card, 'Deny')).toBeDisabled(), {
    guardrails: { releaseOwners: ['someone-else'] },
  });

  await expect(card).toContainText('Only a release owner can approve production: someone-else');
  await expect(buttonOf(card, 'Approve')).toBeDisabled();
  await expect(card.getByLabel('Reason')).toHaveValue('Checked the plan');
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('Checked');
});

test('a revoked approval that runs sounds one alarm for all, which one person acknowledges', async ({
  page,
  withBus,
  openBrowser,
}) => {
  const { bus, deck } = await withBus({ as: RELEASE_OWNER });
  const request = bus.publish(events.deployRequest());
  const card = cardOf(page, request);

  await buttonOf(card, 'Approve').click();
  await buttonOf(card, 'Revoke').click();
  await page.getByRole('dialog').getByLabel('Reason').fill('Wrong branch');
  await buttonOf(page.getByRole('dialog'), 'Revoke').click();
  await expect(card).toHaveAttribute('data-state', 'revoked');

  bus.publish(events.followUp(request, 'deploy.qa-started'));
  await expect(card).toHaveAttribute('data-alarm');
  await expect(card).toContainText(
    /Approved by release-owner.*Revoked by.*Wrong branch.*run started/,
  );
  await expectAccessible(page);

  const other = await openBrowser();
  await other.goto(deck.at(`decisions/${request.eventId}`));
  await signIn(other, RELEASE_OWNER);
  await buttonOf(cardOf(other, request), 'Acknowledge').click();

  await expect(page.locator('[data-alarm]')).toHaveCount(0);
  await expect(card).toContainText('Acknowledged by release-owner');
});

test('history pages back on the server, and a link opens a request from beyond it', async ({
  page,
  withBus,
  openBrowser,
}) => {
  const { bus, deck } = await withBus();
  const requests = Array.from({ length: 60 }, (_, index) =>
    bus.publish(events.deployRequest({ data: { title: `Release number-${index}.` } })),
  );

  for (const request of requests) bus.publish(events.denial(request));
  await expect(cardOf(page, requests[0])).toHaveAttribute('data-verified', 'false');
  await expect(page.locator('[data-open-decisions="0"]')).toBeAttached();

  const fresh = await openBrowser();
  await fresh.goto(deck.at(`decisions/${requests[0].eventId}`));
  await expect(cardOf(fresh, requests[0])).toContainText('Unverified');

  await expect(fresh.locator('details[data-request]')).toHaveCount(51);
  await fresh.locator('#view').evaluate((view) => view.scrollTo(0, view.scrollHeight));
  await expect(fresh.locator('details[data-request]')).toHaveCount(60);

  await fresh.goto(deck.at('decisions?q=unverified number-3.'));
  await expect(fresh.locator('details[data-request]')).toHaveCount(1);
});

test('what is erased, in a browser or on the server, stays erased', async ({
  page,
  withDaemon,
  openBrowser,
}) => {
  const { daemon, deck } = await withDaemon();
  const other = await openBrowser();

  for (const tab of [page, other]) {
    await tab.goto(deck.at('decisions'));
    await expectLink(tab, 'swarmd');
  }

  const ask = daemon.askRunPermission({ command: 'make forgettable' });
  await deny(cardOf(page, ask), 'A regrettable reason');
  await expect.poll(() => storedIn(other)).toContain('regrettable');
  await expect(cardOf(page, ask)).toHaveAttribute('data-delivery', 'accepted');

  await openView(page, 'Settings');
  await buttonOf(page, 'Erase').click();
  await expect(page.getByRole('dialog')).toContainText('The server keeps its own record');
  await buttonOf(page.getByRole('dialog'), 'Erase').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await page.goto(deck.at(`decisions/${ask.id}`));
  await expect(cardOf(page, ask)).toContainText('make forgettable');
  await expect(cardOf(page, daemon.askRunPermission({ command: 'make next' }))).toBeVisible();
  await expect.poll(() => storedIn(page)).toContain('make next');
  expect((await storedIn(page)).match(/.{0,200}(forgettable|regrettable)/)?.[0]).toBeUndefined();

  await buttonOf(cardOf(page, ask), 'Erase record').click();
  await buttonOf(page.getByRole('dialog'), 'Erase').click();

  for (const tab of [page, other]) {
    await expect(cardOf(tab, ask)).toContainText('erased by owner');
    await expect(tab.getByText('regrettable')).toHaveCount(0);
  }
  await expect.poll(() => storedIn(other)).not.toContain('regrettable');
});
