import { events, startDaemon } from '../mock-server/index.ts';
import { test } from './support/bus.ts';
import { expect, expectAccessible } from './support/index.ts';
import { navigate, openView, PHONE } from './support/page.ts';

const codex = events.agent('codex', { displayName: 'Codex' });
const valklaw = events.agent('valklaw', { displayName: 'Valklaw' });

const cardOf = (page, id) => page.locator(`[data-task="${id}"]`);
const graphOf = (page) => page.getByRole('figure', { name: 'Task graph' });
const detailOf = (page) => page.getByRole('region', { name: 'Task' });
const nodesOf = (page) => page.locator('.react-flow__node');

/** Codex asks Valklaw for a task, whose title is its id. */
function ask(id, fields = {}) {
  return events.event('task.ready', codex, {
    correlationId: id,
    target: valklaw,
    data: { title: id },
    ...fields,
  });
}

function partOf(parentCorrelationId) {
  return { metadata: { parentCorrelationId } };
}

function report(id, status, data = {}) {
  return events.event(`task.${status}`, valklaw, { correlationId: id, data });
}

/** Where each node that is in sight is on the screen. */
function placesOf(page) {
  return nodesOf(page).evaluateAll((nodes) => {
    const { top, bottom } = document.querySelector('.react-flow').getBoundingClientRect();
    const places = nodes.map((node) => [node.dataset.id, node.getBoundingClientRect().toJSON()]);

    return Object.fromEntries(
      places.filter(([, place]) => place.bottom > top && place.top < bottom),
    );
  });
}

async function pan(page, right, down) {
  const { x, y, width, height } = await page.locator('.react-flow').boundingBox();

  await page.mouse.move(x + width - 100, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 100 + right, y + height / 2 + down, { steps: 3 });
  await page.mouse.up();
}

test('every task is on the board once, and opens from the graph with its timeline', async ({
  bus,
  visit,
}) => {
  const page = await visit('tasks');
  await expect(page.getByText('No task has been seen yet')).toBeVisible();

  bus.publish(ask('release'));
  bus.publish(report('release', 'started'));
  bus.publish(ask('build', partOf('release')));
  bus.publish(
    report('build', 'review', { proof: ['https://ci.example/7', 'javascript:alert(1)'] }),
  );
  bus.publish(report('build', 'failed', { message: 'The linker ran out of memory' }));

  await expect(cardOf(page, 'build')).toHaveAttribute('data-status', 'failed');
  await expect(page.locator('[data-task]')).toHaveCount(2);
  await expect(graphOf(page).getByRole('img', { name: 'Codex to release' })).toBeAttached();
  await expect(graphOf(page).getByRole('img', { name: 'release to build' })).toBeAttached();

  await graphOf(page).getByRole('button', { name: 'build', exact: true }).click();
  const steps = detailOf(page).getByRole('list', { name: 'Timeline' });

  await expect(steps.getByRole('listitem')).toHaveText([
    /Codex/,
    /javascript:alert/,
    /out of memory/,
  ]);
  await expect(steps.getByRole('link')).toHaveText(['https://ci.example/7']);
  await expect(detailOf(page).getByRole('link', { name: 'release', exact: true })).toBeVisible();
  await expect(graphOf(page).getByRole('button', { pressed: true })).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await page.getByLabel('Status').selectOption('Under way');
  await expect(page).toHaveURL(/\/tasks\?status=under-way$/);
  await expect(page.locator('[data-task]')).toHaveText([/release/]);

  await test.step('a task that waits for a person leads to the request from the graph', async () => {
    await navigate(page, '/tasks?needs=you');
    const request = bus.publish(
      events.deployRequest({ at: Date.now() - 120_000, ttlMs: 3_600_000 }),
    );

    await expect(page.locator('[data-task]')).toHaveText([/Needs you/]);
    await graphOf(page).getByRole('link', { name: 'Needs you 2 min' }).click();
    await expect(page).toHaveURL(new RegExp(`/decisions/${request.eventId}$`));
  });

  await test.step('a workflow’s own topic is followed on request', async () => {
    await openView(page, 'Tasks');

    const dialog = page.getByRole('dialog');
    const topic = '/topic/workflow/nightly';

    await page.getByRole('button', { name: 'Workflows' }).click();
    await dialog.getByLabel('Workflow id').fill('every/*');
    await dialog.getByRole('button', { name: 'Follow', exact: true }).click();
    await expect(dialog.getByRole('alert')).toBeVisible();

    await dialog.getByLabel('Workflow id').fill(' nightly ');
    await dialog.getByRole('button', { name: 'Follow', exact: true }).click();
    await bus.subscribed(topic);
    await dialog.getByRole('button', { name: 'Done' }).click();

    bus.publish(ask('reindex', { workspace: { workflowId: 'nightly' } }), topic);
    await cardOf(page, 'reindex').click();
    await detailOf(page).getByRole('button', { name: 'Stop following' }).click();

    await expect.poll(() => bus.subscribers(topic)).toBe(0);
    await expect(detailOf(page).getByRole('button', { name: 'Follow', exact: true })).toBeVisible();
  });

  await bus.stop();
  await expect(page.getByText('its tasks may be out of date')).toBeVisible();
});

test('on a phone the graph is a list, and a task shows its gates and dependencies', async ({
  page,
  keep,
  serve,
}) => {
  const daemon = await keep(startDaemon({ version: '0.5' }));
  const project = daemon.project('shop');

  project.requireGates('tests', 'review');
  project.task({ id: 'T-1', title: 'Schema' });
  project.task({ id: 'T-2', title: 'Checkout', depends: ['T-1'] });
  project.gate({ task: 'T-1', gate: 'tests', verdict: 'fail' });

  const deck = await serve({ swarmd: daemon.url });
  await page.setViewportSize(PHONE);
  await page.goto(deck.at('tasks'));

  await expect(graphOf(page).getByRole('listitem')).toHaveText([
    /Schema/,
    /From T-1 Schema: unblocks.*Checkout/,
  ]);
  await expect(page.locator('.react-flow')).toHaveCount(0);
  await expectAccessible(page);

  await graphOf(page).getByRole('button', { name: '1 under' }).press('Enter');
  await expect(graphOf(page).getByRole('listitem')).toHaveCount(1);

  await graphOf(page).getByRole('button', { name: 'T-1 Schema', exact: true }).press('Enter');
  await expect(detailOf(page)).toContainText(/tests\s*Failed\s*review\s*Not run/);
  await expect(detailOf(page)).toContainText(/Unblocks\s*T-2 Checkout/);
});

test('a thousand updates move no node, no viewport and no card being read', async ({
  bus,
  visit,
}) => {
  // Under a held clock, tasks are in the order of their own timestamps.
  const page = await visit('tasks', { now: new Date(Date.now() + 60_000).toISOString() });

  for (let index = 0; index < 100; index += 1) {
    bus.publish(ask(`old-${index}`, { at: Date.now() - 60_000 - index * 100 }));
  }

  await expect(page.getByText('100 tasks')).toBeVisible();
  await expect(nodesOf(page).and(page.locator('[data-id$="old-99"]'))).toBeAttached();
  await pan(page, -60, -40);

  const card = cardOf(page, 'old-40');
  await cardOf(page, 'old-0').hover();
  await page.mouse.wheel(0, 76 * 39);
  await expect(card).toBeInViewport();
  const [nodesBefore, cardBefore] = [await placesOf(page), await card.boundingBox()];

  for (let index = 0; index < 900; index += 1) {
    bus.publish(report(`old-${index % 30}`, index % 7 === 0 ? 'blocked' : 'progress'));
  }
  for (let index = 0; index < 100; index += 1) bus.publish(ask(`new-${index}`));

  await expect(graphOf(page)).toContainText(/19\d out of sight/);
  expect(await placesOf(page)).toEqual(nodesBefore);
  expect(await card.boundingBox()).toEqual(cardBefore);
});

test('a large graph opens folded, and never mounts more than 300 nodes', async ({ bus, visit }) => {
  const page = await visit('fleet');

  bus.publish(ask('epic'));
  for (let index = 0; index < 2000; index += 1) bus.publish(ask(`part-${index}`, partOf('epic')));

  // Sent last, so that all the tasks are in when it shows.
  bus.publish(events.heartbeat(events.agent('last')));
  await expect(page.locator('[data-agent="last-01"]')).toBeVisible();
  await openView(page, 'Tasks');

  await expect(graphOf(page)).toContainText('2,000 of 2,002 folded');
  await expect(nodesOf(page)).toHaveCount(2);
  const before = await placesOf(page);

  await graphOf(page).getByRole('button', { name: '2,000 under epic' }).click();
  await expect.poll(() => nodesOf(page).count()).toBeGreaterThan(4);
  expect((await placesOf(page))['graymatter:epic']).toEqual(before['graymatter:epic']);

  await graphOf(page).getByRole('button', { name: 'Fit' }).click();
  await expect.poll(() => nodesOf(page).count()).toBeGreaterThan(14);
  expect(await nodesOf(page).count()).toBeLessThanOrEqual(300);

  await graphOf(page).getByRole('button', { name: 'Show list' }).click();
  await expect(graphOf(page).getByRole('listitem')).toHaveCount(300);
  await graphOf(page).getByRole('button', { name: 'Previous' }).click();
  await expect(graphOf(page).getByRole('listitem')).toHaveCount(202);
});

test('a graph whose layout cannot be loaded says so, and shows its list', async ({
  bus,
  visit,
}) => {
  const page = await visit('fleet');
  await page.route(/worker[^/]*\.js$/, (route) => route.abort());
  await openView(page, 'Tasks');
  await expect(page.getByText('No task has been seen yet')).toBeVisible();

  bus.publish(ask('release'));
  await expect(graphOf(page)).toContainText('The layout could not be worked out');
  await expect(graphOf(page).getByRole('listitem')).toHaveText([/Codex/, /release/]);
});

for (const [width, height] of [
  [1440, 900],
  [390, 844],
]) {
  test(`at ${width} px the graph opens on what is blocked, with finished work folded`, async ({
    bus,
    visit,
  }) => {
    const page = await visit('fleet');
    const graph = graphOf(page);
    const node = (name) => graph.getByRole('button', { name, exact: true });
    await page.setViewportSize({ width, height });

    // The blocked tasks are the oldest, and each has another asker.
    for (const name of ['ann', 'bob', 'cy']) {
      const asked = (id) =>
        events.event('task.ready', events.agent(name), { correlationId: id, data: { title: id } });

      bus.publish(asked(`stuck-${name}`));
      bus.publish(report(`stuck-${name}`, 'blocked'));
      for (const index of [1, 2]) bus.publish(asked(`next-${name}-${index}`));
    }
    for (let index = 0; index < 30; index += 1) {
      bus.publish(ask(`done-${index}`));
      bus.publish(report(`done-${index}`, 'completed'));
      bus.publish(ask(`open-${index}`));
    }

    bus.publish(events.heartbeat(events.agent('a-last')));
    await expect(page.locator('[data-agent="a-last-01"]')).toBeVisible();
    await navigate(page, '/tasks?show=graph');

    await expect(page.getByRole('button', { name: 'Show 30 finished' })).toBeVisible();
    await expect(page.locator('[data-task]')).toHaveCount(0);
    await expect(node('done-0')).toHaveCount(0);

    const blocked = graph.getByRole('button', { name: /^stuck-\w+$/ });
    await expect(blocked).toHaveCount(3);

    // A phone opens on the list, which starts with one of them.
    for (const each of width < 640 ? [blocked.first()] : await blocked.all()) {
      await expect(each).toBeInViewport({ ratio: 1 });
    }
    await expectAccessible(page);

    bus.publish(report('stuck-cy', 'completed'));
    await expect(graph).toContainText('Completed');
    await expect(node('stuck-cy')).toBeAttached();

    await page.getByRole('button', { name: 'Show 30 finished' }).click();
    await expect(node('done-29')).toBeAttached();

    await page.getByLabel('Show', { exact: true }).selectOption('Board only');
    await expect(graph).toHaveCount(0);
    await expect(page.locator('[data-task]').first()).toBeInViewport();
  });
}
