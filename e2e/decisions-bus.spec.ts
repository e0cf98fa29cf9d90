import { events, RELEASE_OWNER, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import { cardOf, deny, signIn, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, openView, press } from './support/page.ts';

const isAnswer = ({ message }) => /\.(approved|denied)$/.test(message.type);

test('waiting requests survive a reload and reach a later browser, and an approver answers them', async ({
  page,
  serve,
  keep,
  openBrowser,
}) => {
  const bus = await keep(startGrayMatter());
  const daemon = await keep(startDaemon({ version: '0.5' }));
  const deck = await serve({ graymatter: bus.url, swarmd: daemon.url });

  // No page is open yet, so this waits for the server's own listener.
  await bus.subscribed();

  const request = bus.publish(events.deployRequest());
  const ask = daemon.askRunPermission({ command: 'git push --force origin main' });
  const requests = [request, bus.publish(events.protectedCommand()), ask];
  const deploy = cardOf(page, request);

  async function expectAllWaiting(tab) {
    for (const waiting of requests) {
      await expect(buttonOf(cardOf(tab, waiting), 'Approve')).toBeEnabled();
    }

    await expect(tab.locator('[data-decision]')).toHaveCount(3);
  }

  await page.goto(deck.at('decisions'));
  await expectAllWaiting(page);

  await page.reload();
  await expectAllWaiting(page);

  const late = await openBrowser();
  await late.goto(deck.at('decisions'));
  await expectAllWaiting(late);
  await late.close();

  await expect(deploy).toContainText('./scripts/deploy.sh --env loki');
  await expect(deploy).toContainText('The smoke suite passes');
  await expect(cardOf(page, ask)).toContainText('git push --force origin main');

  await expect(page.getByRole('heading', { name: 'Open incidents' })).toBeVisible();

  await buttonOf(deploy, 'Earlier events').click();
  await expect(deploy.getByRole('list', { name: 'Earlier events' })).toContainText('codex');

  await buttonOf(deploy, 'Approve').click();
  await expect(deploy.getByLabel('Your name')).toBeFocused();
  await page.keyboard.type('on-call');
  await buttonOf(deploy, 'Approve').click();

  const { message: approval } = await bus.sent.waitFor(isAnswer);
  expect(approval).toMatchObject({
    type: 'swarm.deploy.approved',
    correlationId: request.correlationId,
    parentEventId: request.eventId,
    source: { agentType: 'human', displayName: 'on-call' },
  });

  await expect(deploy).toHaveAttribute('data-state', 'approved');
  bus.publish(events.followUp(request, 'command.ack', { parentEventId: approval.eventId }));
  await expect(deploy).toHaveAttribute('data-delivery', 'accepted');
  bus.publish(events.followUp(request, 'deploy.qa-completed'));
  await expect(deploy).toHaveAttribute('data-delivery', 'completed');

  await buttonOf(cardOf(page, ask), 'Deny').click();
  await expect(cardOf(page, ask)).toContainText('Give a reason');
  await page.keyboard.type('Never on main\n');

  expect(await ask.answer).toMatchObject({ result: 'denied', message: 'Never on main' });
  await expect(cardOf(page, ask)).toHaveAttribute('data-state', 'denied');
});

test('an answer that meets silence reads unconfirmed, and is retried as the same answer', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus({ as: RELEASE_OWNER, echo: false });
  const request = bus.publish(events.deployRequest());
  const card = cardOf(page, request);

  await buttonOf(card, 'Approve').click();
  const { message: first } = await bus.sent.waitFor(isAnswer);

  await expect(card).toHaveAttribute('data-delivery', 'unconfirmed');
  await expect(card).toHaveAttribute('data-state', 'approved');
  expect(bus.sent.all().filter(isAnswer)).toHaveLength(1);

  bus.configure({ echo: true });
  const [{ message: second }] = await Promise.all([
    bus.sent.next(isAnswer),
    buttonOf(card, 'Retry').click(),
  ]);

  expect(second).toMatchObject({ eventId: first.eventId, correlationId: request.correlationId });
  await expect(card).toHaveAttribute('data-delivery', 'sent');
  await expect(card).toHaveAttribute('data-state', 'approved');
});

test('production takes its target typed out, for each request of a thread', async ({
  page,
  withBus,
}) => {
  const { bus, deck } = await withBus({ as: RELEASE_OWNER });
  const request = bus.publish(events.deployRequest({ environment: 'production' }));
  const first = page.locator(`[data-request="${request.eventId}"]`);

  await expect(buttonOf(first, 'Deny')).toBeEnabled();
  await expect(buttonOf(first, 'Approve')).toBeDisabled();
  await first.getByLabel('Type the target').fill('shop.acme.example');
  await expect(buttonOf(first, 'Approve')).toBeEnabled();
  await expectAccessible(page);

  const changed = bus.publish(
    events.deployRequest({
      environment: 'production',
      correlationId: request.correlationId,
      data: { command: './scripts/deploy.sh --skip-checks' },
    }),
  );
  const card = page.locator(`[data-request="${changed.eventId}"]`);
  const target = card.getByLabel('Type the target');

  await expect(cardOf(page, request)).toHaveCount(2);
  await expect(target).toHaveValue('');
  await target.fill('shop.acme.example');
  await expect(buttonOf(card, 'Approve')).toBeEnabled();

  await target.press('Enter');
  await expect(buttonOf(card, 'Approve')).toBeFocused();
  await page.keyboard.press('Enter');

  expect((await bus.sent.waitFor(isAnswer)).message).toMatchObject({
    parentEventId: changed.eventId,
    security: { productionAllowed: true },
  });
  await expect(first).toHaveAttribute('data-state', 'pending');

  await test.step('the open tab takes up stricter guardrails, and keeps what was typed', async () => {
    await first.getByLabel('Reason').fill('Checked the plan');
    await expect(buttonOf(first, 'Approve')).toBeEnabled();

    await deck.restart(() => expect(buttonOf(first, 'Deny')).toBeDisabled(), {
      guardrails: { releaseOwners: ['someone-else'] },
    });

    await expect(first).toContainText('Only a release owner can approve production: someone-else');
    await expect(buttonOf(first, 'Approve')).toBeDisabled();
    await expect(first.getByLabel('Reason')).toHaveValue('Checked the plan');
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('Checked');
  });
});

test('a violation, an expired request and, without a sign-in, production cannot be approved', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus();
  const request = bus.publish(events.deployRequest({ environment: 'production' }));
  const production = cardOf(page, request);
  const stray = cardOf(page, bus.publish(events.deployRequest({ data: { target: 'db.example' } })));

  await expect(production).toContainText('Sign in to approve production');
  await expect(buttonOf(production, 'Deny')).toBeEnabled();
  await expect(buttonOf(production, 'Approve')).toBeDisabled();

  await expect(stray.locator('[data-check="fail"]').first()).toContainText('db.example');
  await expect(buttonOf(stray, 'Approve')).toHaveCount(0);

  await stray.getByLabel('Your name').fill('on-call');
  await deny(stray, 'Not its host');
  await expect(stray).toHaveAttribute('data-state', 'denied');

  await test.step('a request that runs out says so, and one from a slow clock waits, with a doubt', async () => {
    const late = bus.publish(events.deployRequest({ at: Date.now() - 20.5 * 60_000 }));

    await expect(cardOf(page, late).locator('[data-doubts]')).toContainText('clock');
    await expect(cardOf(page, late)).toHaveAttribute('data-state', 'pending');

    const brief = cardOf(page, bus.publish(events.deployRequest({ ttlMs: 1_000 })));

    await expect(brief).toHaveAttribute('data-state', 'expired');
    await expect(brief).toContainText('Expired');
    await expect(brief.getByRole('button', { name: /Approve|Deny/ })).toHaveCount(0);
  });

  await test.step('signing in returns to the request, with what was typed', async () => {
    await production.getByLabel('Reason').fill('Checked the plan');
    await production.getByRole('link', { name: 'Sign in under Settings' }).click();
    await signIn(page, RELEASE_OWNER);

    await expect(page).toHaveURL(new RegExp(`/decisions/${request.eventId}$`));
    await expect(production.getByLabel('Reason')).toHaveValue('Checked the plan');
  });
});

test('work that starts despite a denial raises an alarm on every view until it is acknowledged', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus();
  const request = bus.publish(events.deployRequest());
  const card = cardOf(page, request);

  await expect(card).toHaveAttribute('data-state', 'pending');
  bus.publish(events.denial(request));
  await expect(card).toContainText('claimed by release-owner');

  await openView(page, 'Activity');
  bus.publish(events.followUp(request, 'deploy.qa-started'));

  await expect(page).toHaveTitle(/Alarm/);
  await page.locator('button[data-alarm]').click();
  await expect(card).toContainText('went ahead although this request was denied');
  await expectAccessible(page);

  await buttonOf(card, 'Acknowledge').click();
  await expect(page.locator('[data-alarm]')).toHaveCount(0);
  await expect(page).not.toHaveTitle(/Alarm/);
});

test('asks from deep in a swarm all reach the queue, and the past offers no buttons', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus();
  const metadata = { parentAgents: ['planner', 'lead', 'builder'] };

  const requests = ['north', 'south', 'west'].map((name) =>
    bus.publish(events.protectedCommand({ source: events.agent(name), metadata })),
  );

  for (const request of requests) {
    await expect(cardOf(page, request)).toContainText(request.source.agentId);
    await expect(cardOf(page, request)).toContainText('planner › lead › builder');
  }

  await page
    .getByRole('link', { name: /Merge pull request.* left/ })
    .last()
    .click();
  await expect(page.locator('article').last()).toBeFocused();

  await page.getByLabel('Search the history').fill('nothing matches this');
  await expect(page.locator('[data-open-decisions="3"]')).toBeVisible();

  await page.getByRole('button', { name: 'Rewind' }).click();
  await expect(cardOf(page, requests[2])).toContainText('You are viewing the past');
  await expect(page.getByRole('button', { name: /Approve|Deny/ })).toHaveCount(0);

  await test.step('scrolling reaches every request of a long queue', async () => {
    await press(page, 'Return to live');

    for (let count = requests.length; count < 52; count += 1)
      bus.publish(events.protectedCommand());
    await expect(page.getByRole('button', { name: '2 more' })).toBeAttached();

    await page
      .locator('article')
      .last()
      .evaluate((card) => card.scrollIntoView());
    await expect(page.locator('article')).toHaveCount(52);
  });
});

test('an approval that the server cannot list is opened by its id', async ({ page, withBus }) => {
  const { bus } = await withBus({ as: RELEASE_OWNER, approvalListing: false });
  const approval = bus.approvals.open({ action: 'merge', instruction: 'Merge pull request 9' });
  const field = page.getByLabel('approval by its id');

  await expect(page.getByText(/list.*approvals|approvals.*list/)).toBeVisible();

  await field.fill('no-such-approval');
  await field.press('Enter');
  await expect(page.getByRole('alert')).toBeVisible();

  await field.fill(` ${approval.id} `);
  await field.press('Enter');
  await expect(cardOf(page, approval)).toBeFocused();
  await expect(cardOf(page, approval)).toContainText('Merge pull request 9');

  await buttonOf(cardOf(page, approval), 'Approve').click();
  await expect(cardOf(page, approval)).toHaveAttribute('data-state', 'approved');
  expect(bus.approvals.resolutions.all()).toMatchObject([{ id: approval.id, status: 'APPROVED' }]);
});
