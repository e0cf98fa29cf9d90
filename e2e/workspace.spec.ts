import type { Page, Route } from '@playwright/test';
import type { Daemon } from '../mock-server/index.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, LAPTOP, navigate, openView, PHONE, sidewaysOverflow } from './support/page.ts';

const refuseOnce = (daemon: Daemon, route: string | RegExp, error: string) =>
  daemon.failRoute(route, { status: 409, body: { ok: false, error }, times: 1 });

const confirm = (page: Page, action: string) => buttonOf(page.getByRole('dialog'), action).click();
const dialogAlert = (page: Page) => page.getByRole('dialog').getByRole('alert');

test('the workspace spans projects, filters by one, and says where spend is unknown', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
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

  await test.step('incidents are acknowledged one at a time, or all of one project', async () => {
    const [{ seq }] = daemon.openIncidents();
    const incident = page.locator(`[data-incident="${seq}"]`);

    await page.setViewportSize(LAPTOP);
    await navigate(page, `/workspace?project=${daemon.project().id}`);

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
});

test('each action says what it does before it is done, and why it was refused', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon({ seeded: true });
  const cwd = '/home/dev/.swarm/worktrees/storefront/shop-209';
  daemon.project().process({ name: 'watcher', cmd: 'tsc --watch', owner: 'export-agent', cwd });
  daemon.project().resource({ name: 'eu/west #1', owner: 'a&b', projectId: null });
  const claim = page.locator('[data-claim="SHOP-209"]');
  await page.goto(deck.at('workspace'));

  await test.step('a claim is renewed, and releasing one with work in it takes a second step', async () => {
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

  await test.step('merging past a failed check or gate takes a second step', async () => {
    const dialog = page.getByRole('dialog');
    const merge = (number: number) =>
      page.locator(`[data-pull-request="${number}"]`).getByRole('button').click();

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

  await test.step('a resource is released and a process stopped', async () => {
    const resource = page.locator('[data-resource="eu/west #1"]');
    const web = page.locator('[data-process="web"]');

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
});

test('an action is safe from a claim that changes hands, a lost reply and a double press', async ({
  page,
  withDaemon,
}) => {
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
  await confirm(page, 'Cancel');

  await test.step('an action whose reply is lost is not called a failure', async () => {
    daemon.loseReplies('POST /v1/claims/renew');
    await page
      .getByRole('button', { name: /^Renew/ })
      .first()
      .click();

    await expect(page.getByText('It may have taken effect')).toBeVisible();
  });

  await test.step('two quick presses start one run, and its outcome follows the person', async () => {
    const release = daemon.holdRoute('POST /v1/runs');
    const dialog = page.getByRole('dialog');
    let starts = 0;

    page.on('request', (request) => {
      starts += Number(request.method() === 'POST' && request.url().endsWith('/runs'));
    });

    await openView(page, 'Sessions');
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
});

test('a read-only console offers no action on the workspace, a run or a request', async ({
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

  const card = cardOf(page, daemon.askRunPermission({ command: 'make release' }));

  await openView(page, 'Decisions');
  await expect(card).toContainText('make release');
  await expect(card).toContainText('This console is read-only');
  await expect(card.getByRole('button', { name: /Approve|Deny/ })).toHaveCount(0);
});
