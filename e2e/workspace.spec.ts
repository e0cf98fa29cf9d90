import type { Page, Route } from '@playwright/test';
import type { Daemon } from '../mock-server/index.ts';
import { test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, openView, PHONE, sidewaysOverflow } from './support/page.ts';

const refuseOnce = (daemon: Daemon, route: string | RegExp, error: string) =>
  daemon.failRoute(route, { status: 409, body: { ok: false, error }, times: 1 });

const confirm = (page: Page, action: string) => buttonOf(page.getByRole('dialog'), action).click();
const dialogAlert = (page: Page) => page.getByRole('dialog').getByRole('alert');

test('the workspace spans projects, filters by one, and says where spend is unknown', async ({
  page,
  withDaemon,
}) => {
  const { deck } = await withDaemon({ seeded: true });
  await page.goto(deck.at('workspace?show=spend'));

  await expect(page.locator('[data-claim]')).toHaveCount(3);
  await expect(page.locator('[data-handoff]')).toContainText('Error states for declined cards');
  await expect(page.locator('[data-pull-request]')).toHaveCount(4);
  await expect(
    page.getByRole('figure', { name: 'Spend by day' }).locator('canvas'),
  ).toBeInViewport();
  await expect(page.locator('[data-spend="total"]')).toContainText('at least $');
  await expect(page.getByRole('listitem').filter({ hasText: 'gpt-5-codex' })).toContainText(
    'unknown',
  );
  await expectAccessible(page);

  await page.setViewportSize(PHONE);
  await expect.poll(() => sidewaysOverflow(page)).toBe(0);

  await page.getByRole('combobox', { name: 'Project' }).selectOption({ label: 'payments-api' });
  await expect(page.locator('[data-claim]')).toHaveText([/PAY-88/]);
  await expect(page.locator('[data-resource]')).toHaveText([/the whole machine/]);
  await expect(page.locator('[data-gate]')).toHaveText([/tests failed/]);
  await expect(page).toHaveURL(/project=p_/);
});

test('the workspace says when it is loading, empty or unreadable', async ({ page, withDaemon }) => {
  const { daemon, deck } = await withDaemon();
  const release = daemon.holdRoute('GET /v1/state');
  daemon.failRoute('GET /v1/incidents', { body: { error: 'database is locked' } });

  await page.goto(deck.at('workspace'));
  await expect(page.getByText('Loading the workspace')).toBeVisible();

  release();
  await expect(page.getByText('No task has been claimed')).toBeVisible();
  await expect(page.getByText('recorded no turns')).toBeVisible();
  await expect(page.getByText('Could not read the incidents. database is locked')).toBeVisible();
  await expect(page.getByText('open incidents: unknown')).toBeVisible();

  daemon.stop();
  await page.reload();
  await expect(page.getByText('Could not read the workspace')).toBeVisible();
});

test('a claim is renewed, and releasing one with work in it takes a second step', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const cwd = '/home/dev/.swarm/worktrees/storefront/shop-209';
  daemon.project().process({ name: 'watcher', cmd: 'tsc --watch', owner: 'export-agent', cwd });
  const claim = page.locator('[data-claim="SHOP-209"]');
  await page.goto(deck.at('workspace'));

  refuseOnce(daemon, 'POST /v1/claims/renew', 'no claim on SHOP-209');
  await buttonOf(page, 'Renew SHOP-209').click();
  await expect(claim.getByRole('alert')).toHaveText('no claim on SHOP-209');
  await expect(claim).toHaveAttribute('data-state', 'orphaned');

  await buttonOf(page, 'Renew SHOP-209').click();
  await expect(claim).toHaveAttribute('data-state', 'held');

  await buttonOf(page, 'Release SHOP-209').click();
  await expect(page.getByRole('dialog')).toContainText(/deletes the folder \S+shop-209/);
  await expect(page.getByRole('dialog')).toContainText(/watcher .* still running in that folder/);
  await confirm(page, 'Release');
  await expect(dialogAlert(page)).toContainText('has uncommitted changes');
  await expect(buttonOf(page, 'Discard and release')).toBeDisabled();
  await expect(claim).toHaveAttribute('data-state', 'held');

  await page.getByLabel('Destroy its uncommitted changes').check();
  await confirm(page, 'Discard and release');
  await expect(claim).toHaveAttribute('data-state', 'released');
  await expect(claim.getByRole('button')).toHaveCount(0);
});

test('a confirmation lapses when the claim changes hands', async ({ page, withDaemon }) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const project = daemon.project();
  await page.goto(deck.at('workspace'));

  await buttonOf(page, 'Release SHOP-209').click();
  await confirm(page, 'Release');
  await page.getByLabel('Destroy its uncommitted changes').check();

  // Before the page has polled again.
  project.release('SHOP-209');
  project.claim({ task: 'SHOP-209', owner: 'newcomer' });
  await buttonOf(page, 'Discard and release').click({ force: true });

  await expect(dialogAlert(page)).toContainText('has changed since you opened');
  await expect(buttonOf(page, 'Discard and release')).toBeDisabled();
  await expect(page.locator('[data-claim="SHOP-209"]')).toContainText(/Held.*newcomer/);
});

test('a resource is released and a process stopped, each after saying what that does', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  daemon.project().resource({ name: 'eu/west #1', owner: 'a&b', projectId: null });
  const resource = page.locator('[data-resource="eu/west #1"]');
  const web = page.locator('[data-process="web"]');
  await page.goto(deck.at('workspace'));

  refuseOnce(daemon, /^DELETE/, 'held by another');
  await buttonOf(page, 'Release eu/west #1').click();
  await expect(page.getByRole('dialog')).toContainText('takes eu/west #1 from a&b');
  await confirm(page, 'Release');
  await expect(dialogAlert(page)).toHaveText('held by another');
  await expect(resource).toHaveCount(1);

  await confirm(page, 'Release');
  await expect(resource).toHaveCount(0);

  refuseOnce(daemon, /^DELETE/, 'not a registered process');
  await buttonOf(page, 'Stop web').click();
  await expect(page.getByRole('dialog')).toContainText('npm run dev');
  await confirm(page, 'Stop');
  await expect(dialogAlert(page)).toHaveText('not a registered process');
  await expect(web).toHaveCount(1);

  const held: Route[] = [];
  await page.route('**/processes/*', (route) => held.push(route));
  await confirm(page, 'Stop');
  await expect(page.getByRole('dialog').getByRole('button')).toHaveText(['Close', 'Stop']);
  await expect(web).toHaveCount(1);

  await expect.poll(() => held.length).toBe(1);
  await confirm(page, 'Close');
  await held[0].fulfill({ status: 409, json: { error: 'the process is busy' } });
  await expect(dialogAlert(page)).toHaveText('the process is busy');
  await confirm(page, 'Close');

  await page.unroute('**/processes/*');
  await buttonOf(page, 'Stop web').click();
  await confirm(page, 'Stop');
  await expect(web).toHaveCount(0);
});

test('two quick presses start one run, and its outcome follows the person', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const release = daemon.holdRoute('POST /v1/runs');
  const dialog = page.getByRole('dialog');
  let starts = 0;

  page.on('request', (request) => {
    starts += Number(request.method() === 'POST' && request.url().endsWith('/runs'));
  });

  await page.goto(deck.at('sessions'));
  await page.getByText('Start a run').click();
  await dialog.getByLabel('Task').fill('SHOP-999');
  await dialog.getByLabel('Prompt').fill('Tidy up');

  await buttonOf(dialog, 'Start').evaluate((start: HTMLElement) => {
    start.click();
    start.click();
  });
  await confirm(page, 'Close');

  release();
  await expect(page.locator('[data-notice]')).toContainText('The run was started.');
  expect(starts).toBe(1);
});

test('an action whose reply is lost is not called a failure', async ({ page, withDaemon }) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  await page.goto(deck.at('workspace'));

  daemon.loseReplies('POST /v1/claims/renew');
  await page
    .getByRole('button', { name: /^Renew/ })
    .first()
    .click();

  await expect(page.getByText('It may have taken effect')).toBeVisible();
});

test('incidents are acknowledged one at a time, or all of one project', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const [{ seq }] = daemon.openIncidents();
  const incident = page.locator(`[data-incident="${seq}"]`);
  await page.goto(deck.at(`workspace?project=${daemon.project().id}`));

  refuseOnce(daemon, /ack$/, 'no such incident');
  await buttonOf(page, `Acknowledge incident ${seq}`).click();
  await expect(incident.getByRole('alert')).toHaveText('no such incident');
  await expect(incident).toHaveAttribute('data-state', 'open');

  await buttonOf(page, `Acknowledge incident ${seq}`).click();
  await expect(incident).toHaveAttribute('data-state', 'acknowledged');

  refuseOnce(daemon, /ack$/, 'database is locked');
  await buttonOf(page, 'Acknowledge all incidents').click();
  await confirm(page, 'Acknowledge all');
  await expect(dialogAlert(page)).toHaveText('database is locked');

  const late = daemon
    .project()
    .incident({ rule: 'late', action: 'deny', command: 'rm -r /', reason: 'No.' });
  await confirm(page, 'Acknowledge all');

  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.locator('[data-incident][data-state="open"]')).toHaveText([/late/]);
  expect(daemon.openIncidents()).toHaveLength(2);
  expect(daemon.openIncidents().map((each) => each.seq)).toContain(late.seq);
});

test('merging past a failed check or gate takes a second step', async ({ page, withDaemon }) => {
  const { deck } = await withDaemon({ seeded: true });
  const dialog = page.getByRole('dialog');
  const merge = (number: number) =>
    page.locator(`[data-pull-request="${number}"]`).getByRole('button').click();
  await page.goto(deck.at('workspace'));

  await merge(74);
  await dialog.getByLabel('Merge it despite this').check();
  await confirm(page, 'Squash and merge');
  await expect(dialogAlert(page)).toContainText('#74 is not mergeable');
  await confirm(page, 'Cancel');

  await merge(77);
  await expect(dialog).toContainText('Its checks have failed.');
  await expect(dialog).toContainText('Gate tests failed on PAY-88.');
  await expect(buttonOf(dialog, 'Squash and merge')).toBeDisabled();
  await expectAccessible(page);

  await dialog.getByLabel('Merge it despite this').check();
  await confirm(page, 'Squash and merge');
  await expect(page.getByText(/Merged \S+ #77/)).toBeVisible();
  await expect(page.locator('[data-pull-request="77"]')).toHaveCount(0);

  await merge(409);
  await expect(dialog.getByRole('checkbox')).toHaveCount(0);
  await confirm(page, 'Squash and merge');
  await expect(page.getByText(/Merged \S+ #409/)).toBeVisible();
});

test('a read-only console offers no action on the workspace or a run', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true }, { readOnly: true });
  const run = daemon.run({ task: 'SHOP-300' });
  const actions = page.getByRole('button', {
    name: /^(Renew|Release|Stop|Merge|Acknowledge|Send|Start)/,
  });

  await page.goto(deck.at('workspace'));
  await expect(page.locator('[data-incident]').first()).toBeVisible();
  await expect(page.locator('[data-pull-request]').first()).toBeVisible();
  await expect(actions).toHaveCount(0);

  await openView(page, 'Sessions');
  await expect(page.locator(`[data-session="${run.id}"]`)).toBeVisible();
  await expect(actions).toHaveCount(0);

  await page.getByRole('link', { name: 'run: SHOP-300' }).click();
  await expect(page.getByRole('heading', { name: 'Run', exact: true })).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Steer' })).toHaveCount(0);
});
