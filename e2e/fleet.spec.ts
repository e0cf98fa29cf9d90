import { events } from '../mock-server/index.ts';
import { test } from './support/bus.ts';
import { expect, expectAccessible } from './support/index.ts';
import { LAPTOP, openView, PHONE } from './support/page.ts';

const rowOf = (page, id) => page.locator(`[data-agent="${id}"]`);
const detailOf = (page) => page.getByRole('region', { name: 'Agent' });

const listed = (page) =>
  page.locator('[data-agent]').evaluateAll((rows) => rows.map((row) => row.dataset.agent));

test('an operator spots a Needs Agent, and fixes it', async ({ bus, visit }) => {
  const record = bus.directory.add({ name: 'Codex' });
  const scout = events.agent('scout');
  const page = await visit('fleet');

  bus.publish(events.registered(events.agent('codex', { agentRecordId: record.id })));
  bus.publish(events.registered(scout));

  const row = rowOf(page, 'scout-01');
  await expect(row).toContainText('Needs Agent');
  await expect.poll(() => listed(page)).toEqual(['scout-01', 'codex-01']);

  await test.step('a refusal gives the reason and changes nothing', async () => {
    bus.failRoute('POST /v1/Agent', { status: 402, body: { message: 'Out of credit' }, times: 1 });
    await row.getByRole('button', { name: 'Create record' }).click();

    await expect(detailOf(page).getByRole('alert')).toContainText('Out of credit');
    await expect(row).toHaveAttribute('data-directory', 'needs-agent');
  });

  await detailOf(page).getByRole('button', { name: 'Create record' }).click();
  await expect(row).toHaveAttribute('data-directory', 'name-match');

  const created = bus.directory.all().filter(({ name }) => name === 'scout-01');
  expect(created).toHaveLength(1);
  await expect(detailOf(page).getByRole('code')).toHaveText(created[0].id);
  await expect(detailOf(page)).toContainText('not compliant');
  await expectAccessible(page);

  bus.publish(events.heartbeat({ ...scout, agentRecordId: created[0].id }));
  await expect(row).toHaveAttribute('data-directory', 'linked');

  await test.step('a double click makes one record, for the row that was pressed', async () => {
    await page.keyboard.press('Escape');
    await expect(detailOf(page)).toHaveCount(0);
    for (const name of ['ann', 'bob']) bus.publish(events.registered(events.agent(name)));

    const create = rowOf(page, 'ann-01').getByRole('button', { name: 'Create record' });
    await expect(rowOf(page, 'bob-01')).toContainText('Needs Agent');
    await create.click();
    await expect(rowOf(page, 'ann-01')).toHaveAttribute('data-directory', 'name-match');

    // By the second click, the detail has opened and another row may be under the pointer.
    await rowOf(page, 'bob-01').getByRole('link').dispatchEvent('click', { detail: 2 });
    await expect(page).toHaveURL(/ann-01$/);

    await rowOf(page, 'bob-01').getByRole('link').click();
    await expect(page).toHaveURL(/bob-01$/);
    expect(bus.directory.all().map(({ name }) => name)).toEqual(['Codex', 'scout-01', 'ann-01']);
  });
});

test('a blocked agent stands out, and its detail says why', async ({ bus, visit }) => {
  const [able, ledger] = ['able', 'ledger'].map((name) =>
    events.agent(name, { agentRecordId: bus.directory.add({ name }).id }),
  );
  const reason = 'The provider’s key was rotated';
  const page = await visit('fleet');

  const at = Date.now() - 30_000;
  bus.publish(events.heartbeat(able, { at }));
  bus.publish(events.event('task.blocked', ledger, { at, data: { reason } }));

  await expect.poll(() => listed(page)).toEqual(['ledger-01', 'able-01']);
  await expect(rowOf(page, 'ledger-01').getByText('Blocked', { exact: true })).toBeVisible();

  await rowOf(page, 'ledger-01').getByRole('link').click();
  await expect(detailOf(page).getByText(reason).first()).toBeInViewport();

  await test.step('the roll is called, and answers are counted', async () => {
    await page.getByRole('button', { name: 'Call the roll' }).click();
    await bus.sent.waitFor(({ body }) => body.includes('rollcall'));
    await expect(page.getByText('Heard from 0 of 2 agents')).toBeVisible();

    bus.publish(events.heartbeat(able));
    await expect(page.getByText('Heard from 1 of 2 agents')).toBeVisible();
  });
});

test('presence follows the last evidence, and is unknown while the link is down', async ({
  bus,
  visit,
}) => {
  // Under a held clock, events count from their own timestamps.
  const page = await visit('fleet', { now: new Date(Date.now() + 30_000).toISOString() });
  const quiet = events.agent('quiet');
  await expect(page.getByText('No agent has reported its status yet')).toBeVisible();

  bus.publish(events.heartbeat(quiet, { at: Date.now() - 5 * 60_000 }));
  bus.publish(events.left(events.agent('gone')));
  await expect(rowOf(page, 'quiet-01')).toContainText(/Stale.*5 min/);
  await expect(rowOf(page, 'gone-01')).toHaveAttribute('data-presence', 'offline');

  bus.publish(events.event('git.merged', quiet));
  await expect(rowOf(page, 'quiet-01')).toHaveAttribute('data-presence', 'online');

  await bus.stop();
  await expect(page.locator('[data-presence="unknown"]')).toHaveCount(2);
  await expect(page.getByText('the state of its agents is unknown')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Call the roll' })).toBeDisabled();
});

test('an agent that waits for a person says so in the list and the topology', async ({
  bus,
  visit,
}) => {
  const page = await visit('fleet?needs=you');

  bus.publish(events.heartbeat(events.agent('bystander')));
  const request = bus.publish(events.deployRequest({ at: Date.now() - 120_000, ttlMs: 3_600_000 }));
  const route = new RegExp(`/decisions/${request.eventId}$`);

  const inList = rowOf(page, 'codex-01').getByRole('link', { name: 'Needs you 2 min' });
  await expect(inList).toHaveAttribute('href', route);
  await expect(rowOf(page, 'bystander-01')).toHaveCount(0);

  await page.setViewportSize(PHONE);
  await expect.poll(async () => (await inList.boundingBox())?.height).toBeGreaterThanOrEqual(44);
  await rowOf(page, 'codex-01').getByRole('link').first().click({ trial: true });
  await page.setViewportSize(LAPTOP);

  await page.getByRole('button', { name: 'Topology' }).click();
  bus.setGraph({
    nodes: [{ id: 'codex-01', type: 'agent', label: 'codex-01' }],
    edges: [{ source: 'unlisted-hub', target: 'codex-01', action: 'deploy' }],
  });

  const topology = page.getByRole('figure', { name: 'Topology' });
  await expect(topology.getByRole('img', { name: /unlisted-hub to codex.*deploy/ })).toBeAttached();
  await expectAccessible(page);

  await topology.getByRole('link', { name: 'Needs you' }).click();
  await expect(page).toHaveURL(route);
});

test('search, filters, order and selection live in the URL', async ({ bus, visit }) => {
  const page = await visit('fleet');

  for (const name of ['a/b 100%', 'worker-9', 'worker-10']) {
    bus.publish(events.heartbeat(events.agent(name)));
  }
  bus.publish(events.legacy('worker-old', 'heartbeat'));

  await page.getByRole('searchbox').fill('WORKER');
  await page.getByRole('button', { name: 'Sort by Agent' }).click();
  await page.getByRole('button', { name: 'Sort by Agent' }).click();
  await expect(page).toHaveURL(/\/fleet\?q=WORKER&sort=-name$/);
  await expect.poll(() => listed(page)).toEqual(['worker-old', 'worker-10-01', 'worker-9-01']);

  await page.getByLabel('Mark').selectOption('Legacy envelope');
  await expect.poll(() => listed(page)).toEqual(['worker-old']);

  await page.getByRole('searchbox').fill('100%');
  await expect(page.getByText('No agent matches')).toBeVisible();

  await page.getByLabel('Mark').selectOption('Any mark');
  await rowOf(page, 'a/b 100%-01').getByRole('link').click();
  await expect(detailOf(page).getByRole('heading', { level: 2 })).toContainText('a/b 100%');

  await page.goBack();
  await expect(detailOf(page)).toHaveCount(0);
  await expect(page.getByRole('searchbox')).toHaveValue('100%');

  // A second agent opens at its top, and Escape closes it although the focus is in the list.
  const scrolled = () => detailOf(page).evaluate((pane) => pane.scrollTop);
  await page.setViewportSize({ width: 1440, height: 480 });
  await page.getByRole('searchbox').fill('worker');
  await rowOf(page, 'worker-old').getByRole('link').click();
  await detailOf(page).getByText('Recent events').scrollIntoViewIfNeeded();
  expect(await scrolled()).toBeGreaterThan(0);

  await rowOf(page, 'worker-10-01').getByRole('link').click();
  await expect.poll(scrolled).toBe(0);
  await page.keyboard.press('Escape');
  await expect(detailOf(page)).toHaveCount(0);
});

test('a thousand updates do not move the row being read', async ({ bus, visit }) => {
  const page = await visit('fleet?sort=seen');
  const beat = (index, displayName) =>
    bus.publish(events.heartbeat(events.agent(`agent-${index}`, { displayName })));

  for (let index = 0; index < 500; index += 1) beat(index, 'Before');
  await expect(page.getByText('500 agents')).toBeVisible();

  await page.locator('[data-agent]').nth(5).hover();
  const [top] = await listed(page);

  await page.mouse.wheel(0, 52 * 100);
  await expect(rowOf(page, top)).toHaveCount(0);

  const shown = await listed(page);
  const row = rowOf(page, shown[Math.floor(shown.length / 2)]);
  await expect(row).toBeInViewport();
  await page.mouse.move(0, 0);
  const before = await row.boundingBox();

  for (let index = 0; index < 1000; index += 1) beat(index, 'After');
  await expect(page.getByText('1,000 agents')).toBeVisible();

  await expect(row).toContainText('After');
  expect(await row.boundingBox()).toEqual(before);
  expect((await listed(page)).length).toBeLessThan(50);

  await page.getByRole('button', { name: 'Update order' }).click();
  await expect(row).toHaveCount(0);
});

test('a command is followed through failure, timeout, refusal and retries to its end', async ({
  bus,
  visit,
}) => {
  bus.register('worker-01');
  const page = await visit('fleet/graymatter%3Aworker-01');
  const dialog = page.getByRole('dialog');

  await page.getByRole('button', { name: 'Send command' }).click();
  await dialog.getByLabel('Action').fill('cache.flush');
  await dialog.getByLabel('Instruction').fill('Only the catalogue');
  await dialog.getByLabel('Seconds to wait').fill('1');
  await dialog.getByLabel('Your name').fill('operator');
  await expectAccessible(page);

  await test.step('production is refused, and what was typed is kept', async () => {
    await dialog.getByLabel('Environment').fill('production');
    await dialog.getByRole('button', { name: 'Send' }).click();

    await expect(dialog.getByRole('alert')).toContainText('production');
    await dialog.getByLabel('Environment').clear();
  });

  await dialog.getByRole('button', { name: 'Send' }).click();
  const followed = page.getByRole('region', { name: 'Your command' });
  const retry = followed.getByRole('button', { name: 'Retry' });

  await expect(followed).toContainText('Unacknowledged');
  expect(bus.commands.all()).toMatchObject([
    { targetInstanceId: 'worker-01', action: 'cache.flush' },
  ]);

  bus.failRoute('POST /v1/swarm-ops/command', {
    status: 403,
    body: { message: 'Frozen' },
    times: 1,
  });
  await retry.click();
  await expect(followed.getByRole('alert')).toContainText('Frozen');

  const [second] = await Promise.all([bus.commands.next(), retry.click()]);
  await expect(followed).toContainText('attempt 2');
  bus.relayReply(events.reply('worker-01', second.commandId, 'rejected', { reason: 'Too busy' }));
  await expect(followed).toContainText(/Refused.*Too busy/);

  const [third] = await Promise.all([bus.commands.next(), retry.click()]);
  await expect(followed).toContainText('attempt 3');
  bus.relayReply(events.reply('worker-01', third.commandId, 'received'));
  await expect(followed).toContainText('Acknowledged, attempt 3');

  bus.relayReply(events.reply('worker-01', third.commandId, 'completed'));
  await expect(followed).toContainText('Completed');
  await expect(retry).toHaveCount(0);

  await test.step('one that is under way cannot be cancelled, and is sent once', async () => {
    const release = bus.holdRoute(/^POST .*command/);

    await page.getByRole('button', { name: 'Send command' }).click();
    await dialog.getByLabel('Action').fill('cache.warm');
    await dialog.getByRole('button', { name: 'Send' }).evaluate((send: HTMLElement) => {
      send.click();
      send.click();
    });

    await expect(dialog.getByRole('button')).toHaveText(['Close', 'Send']);
    await dialog.getByRole('button', { name: 'Close' }).click();
    await openView(page, 'Tasks');

    release();
    await expect(page.locator('[data-notice]')).toContainText(
      'Your command to worker-01 was sent.',
    );
    await page.getByRole('link', { name: 'Open it' }).click();
    await expect(page.getByRole('region', { name: 'Task' })).toContainText('cache.warm');
    await expect(page.locator('[data-task]', { hasText: 'cache.warm' })).toHaveCount(1);
  });
});

test('a read-only console on a phone lists agents, and offers no action', async ({
  page,
  bus,
  visit,
}) => {
  await page.setViewportSize(PHONE);
  await visit('fleet', { readOnly: true });

  bus.publish(events.registered(events.agent('scout', { displayName: 'scout'.repeat(30) })));
  await expect(rowOf(page, 'scout-01')).toContainText('Needs Agent');
  await expect(rowOf(page, 'scout-01')).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);

  await rowOf(page, 'scout-01').getByRole('link').click();
  await expect(detailOf(page)).toContainText('has no record of this agent');
  await expect(
    page.getByRole('button', {
      name: /Create record|Send command|Call the roll/,
      includeHidden: true,
    }),
  ).toHaveCount(0);
});
