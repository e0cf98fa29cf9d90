import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { launch, scratchHome } from './support/command.ts';
import { test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, LAPTOP, navigate, openView } from './support/page.ts';

const ON_PHONE = { viewport: { width: 390, height: 844 } };

/** Gives the browser an authenticator of Chromium's own, which verifies its user. */
async function plugInAuthenticator(page: Page) {
  const session = await page.context().newCDPSession(page);

  await session.send('WebAuthn.enable');
  await session.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
}

async function approve(page: Page) {
  await page.getByPlaceholder('Type the target to approve').fill('production');
  await buttonOf(page, 'Approve').click();
}

test('production takes two passkeys, not the asker’s, and then ask runs the command', async ({
  serve,
  keep,
  openBrowser,
}) => {
  test.slow();

  const environments = { production: { approvals: 2, passkey: true } };
  const deck = await serve({ bus: true, host: 'localhost', guardrails: { environments } });
  const home = await keep(scratchHome());

  const run = async (...args: string[]) =>
    (await launch([...args, '--data-dir', deck.dataDir, '--json'], home).ended).stdout;

  async function enrol(name: string, options = {}) {
    const page = await openBrowser(options);
    await plugInAuthenticator(page);

    await page.goto(JSON.parse(await run('people', 'add', name, '--role', 'admin')).link);
    await buttonOf(page, 'Accept').click();
    await page.waitForURL(deck.localUrl);

    await navigate(page, '/settings');
    await buttonOf(page, 'Add a passkey').click();
    await expect(
      page.getByRole('list', { name: `Devices and passkeys of ${name}` }).last(),
    ).toContainText('Passkey from');

    return page;
  }

  const [ada, bo, cy] = [await enrol('ada'), await enrol('bo', ON_PHONE), await enrol('cy')];
  const { token } = JSON.parse(await run('agents', 'add', 'shipper', '--owner', 'ada'));
  writeFileSync(join(home.path, 'approvers.json'), await run('people', 'approvers'));

  const env = { ...home.env, SWARMDECK_URL: deck.localUrl, SWARMDECK_TOKEN: token };
  const flags = ['--id', 'ship', '--env', 'production', '--approvers', 'approvers.json', '--json'];
  const asking = await keep(launch(['ask', ...flags, '--', 'touch', 'shipped'], { ...home, env }));

  await asking.id();
  for (const page of [ada, bo, cy]) await navigate(page, '/decisions/ship');

  await expect(ada.locator('[data-approvals="0/2"]')).toContainText('from bo and cy');
  await expect(buttonOf(ada, 'Approve')).toBeDisabled();
  await expectAccessible(ada);

  await approve(bo);
  await expect(cy.locator('[data-approvals="1/2"]')).toContainText('bo has approved');
  await expect(buttonOf(bo, 'Approve')).toBeDisabled();
  await expectAccessible(bo);
  expect(existsSync(join(home.path, 'shipped'))).toBe(false);

  await test.step('signing in again returns to the request, with what was typed', async () => {
    await cy.getByPlaceholder('Reason, needed to deny').fill('Checked the plan');
    await cy.evaluate(() => fetch('v1/me/session', { method: 'DELETE' }));

    await expect(cy.getByRole('heading', { name: 'Sign in' })).toBeVisible();
    await expectAccessible(cy);
    await buttonOf(cy, 'Sign in with a passkey').click();

    await expect(cy.getByPlaceholder('Reason, needed to deny')).toHaveValue('Checked the plan');
  });

  await approve(cy);
  const { status, stdout } = await asking.ended;

  expect([status, JSON.parse(stdout).approvers]).toEqual([0, ['bo', 'cy']]);
  expect(existsSync(join(home.path, 'shipped'))).toBe(true);
  await expect(ada.locator('[data-request="ship"]').first()).toContainText('bo, cy');

  await test.step('a passkey confirms a link for another device', async () => {
    await openView(ada, 'Settings');

    const refused = ada.waitForResponse((response) => response.status() === 428);
    await buttonOf(ada, 'Add a device').click();
    await refused;

    await expect(ada.getByRole('dialog', { name: 'Add a device' })).toBeVisible();
  });

  const trail = await run('audit', 'export');
  writeFileSync(join(home.path, 'audit.jsonl'), trail);

  expect(trail).toContain('"approvers":["bo","cy"]');
  expect((await launch(['audit', 'verify', 'audit.jsonl'], home).ended).status).toBe(0);
});

test('an admin invites and removes a person in Settings', async ({ serve, page, openBrowser }) => {
  const deck = await serve({ bus: true });
  const phone = await openBrowser(ON_PHONE);

  await phone.goto(`${deck.localUrl}fleet?key=wrong`);
  await expect(phone.getByRole('alert')).toContainText('access key is wrong');
  await expectAccessible(phone);

  await page.goto(deck.at('settings'));
  await page.getByLabel('Person to invite').fill('Dee Okafor');
  await buttonOf(page, 'Invite').click();

  const link = await page.locator('[data-invitation]').innerText();
  await expectAccessible(page);
  await buttonOf(page, 'Done').click();

  await phone.getByLabel('Invitation link or access key').fill(link);
  await buttonOf(phone, 'Continue').click();
  await expect(buttonOf(phone, 'Accept')).toBeVisible();
  await expectAccessible(phone);
  await buttonOf(phone, 'Accept').click();
  await phone.waitForURL(`${deck.localUrl}fleet`);

  await navigate(phone, '/settings');
  await expect(phone.getByText('You are Dee Okafor, an approver.')).toBeVisible();
  await expect(phone.getByLabel('Person to invite')).toHaveCount(0);
  await buttonOf(phone, 'Add a device').scrollIntoViewIfNeeded();
  await expectAccessible(phone);
  await buttonOf(phone, 'Add a device').click();
  await expect(phone.getByRole('img', { name: 'The link as a QR code' })).toBeVisible();
  await expectAccessible(phone);

  await buttonOf(phone, 'Done').click();
  await buttonOf(phone, 'Move to localhost').click();
  await buttonOf(phone, 'Accept').click();
  await phone.waitForURL(`http://localhost:${deck.port}/`);

  await page.getByText('2 devices, 0 passkeys').click();
  await expectAccessible(page);
  await page.setViewportSize(ON_PHONE.viewport);
  await buttonOf(page, 'Invite').scrollIntoViewIfNeeded();
  await expectAccessible(page);

  await buttonOf(page, 'Remove Dee Okafor').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(phone.getByRole('heading', { name: 'Sign in' })).toBeVisible();

  await page.setViewportSize(LAPTOP);
  await page.goto(link);
  await expect(page.getByRole('alert')).toContainText('already been used');
  await expectAccessible(page);
});
