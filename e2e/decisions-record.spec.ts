import { events, RELEASE_OWNER } from '../mock-server/index.ts';
import { cardOf, deny, holdVotes, signIn, test } from './support/decisions.ts';
import { expect, expectAccessible, expectLink } from './support/index.ts';
import { buttonOf, openView, storedIn } from './support/page.ts';

test('two people share one alarm when a revoked approval runs, and one answer to each request', async ({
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
  const votes = await holdVotes(other);

  await other.goto(deck.at(`decisions/${request.eventId}`));
  await signIn(other, RELEASE_OWNER);
  await buttonOf(cardOf(other, request), 'Acknowledge').click();

  await expect(page.locator('[data-alarm]')).toHaveCount(0);
  await expect(card).toContainText('Acknowledged by release-owner');

  await test.step('a denial that comes after a deploy has run changes nothing, and its sender is told', async () => {
    // Leaving the view clears the settled card, which would otherwise move the next one as it went.
    for (const tab of [page, other]) {
      await openView(tab, 'Fleet');
      await expect(tab.locator('article')).toHaveCount(0);
      await openView(tab, 'Decisions');
    }

    const next = bus.publish(events.deployRequest());
    await Promise.all([votes.held, deny(cardOf(other, next), 'Wait for the freeze')]);

    await buttonOf(cardOf(page, next), 'Approve').click();
    await expect(cardOf(page, next)).toHaveAttribute('data-state', 'approved');
    bus.publish(events.followUp(next, 'deploy.qa-completed'));
    await expect(cardOf(other, next)).toContainText('The run completed');
    votes.release();

    await expect(cardOf(other, next)).toContainText('too late: release-owner has already approved');
    await expect(cardOf(other, next)).toHaveAttribute('data-state', 'approved');
    await expect(cardOf(other, next)).toHaveAttribute('data-verified', 'true');
    await expect(other.locator('[data-alarm]')).toHaveCount(0);

    const answers = bus.sent.all().filter(({ message }) => message.parentEventId === next.eventId);
    expect(answers.map(({ message }) => message.type)).toEqual(['swarm.deploy.approved']);
  });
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
