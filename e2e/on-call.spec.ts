import type { Page } from '@playwright/test';
import { agentAt, ownerAt } from './support/api.ts';
import { cardOf } from './support/decisions.ts';
import { expect, expectAccessible, type TestServer, test } from './support/index.ts';
import { layoutFaults } from './support/layout.ts';
import { buttonOf, openView } from './support/page.ts';

const MINUTE_MS = 60_000;
const REPOSITORY = 'git@github.com:acme/shop.git';

const SIZES = [
  { name: 'a laptop', viewport: { width: 1440, height: 900 }, rows: 8 },
  { name: 'a phone', viewport: { width: 390, height: 844 }, rows: 4 },
];

async function agentOf(deck: TestServer) {
  const { token } = await ownerAt(deck.url).call('v1/agent-tokens', { name: 'shipper' });

  async function post(route: string, body: object) {
    const { status, text } = await agentAt(deck.localUrl, token)(route, body);
    expect(status, text).toBeLessThan(300);
  }

  return {
    ask: (id: string, environment: string, minutes = 60, commit = 'c0ffee12') =>
      post('v1/requests', {
        id,
        environment,
        title: `Ship ${id}`,
        command: `./deploy.sh ${environment}`,
        ttlMs: minutes * MINUTE_MS,
        facts: { repository: REPOSITORY, commit },
      }),
    report: (id: string, status: string) => post(`v1/requests/${id}/outcome`, { status }),
  };
}

function expectOrder(page: Page, selector: string, ids: string[]) {
  return expect
    .poll(() =>
      page.locator(selector).evaluateAll((all) => all.map((each) => each.dataset.request)),
    )
    .toEqual(ids);
}

async function expectSound(page: Page) {
  await expect.poll(() => layoutFaults(page)).toEqual([]);
  await expectAccessible(page);
}

/** It ends on the laptop. */
async function expectSoundAtEachSize(page: Page) {
  for (const { viewport } of SIZES.toReversed()) {
    await page.setViewportSize(viewport);
    await expectSound(page);
  }
}

for (const { name, viewport, rows } of SIZES) {
  test.describe(`on ${name}`, () => {
    test.use({ viewport });

    test('the most urgent requests come first, hold still, and can be filtered and denied together', async ({
      page,
      serve,
    }) => {
      const deck = await serve({ bus: true });
      const { ask } = await agentOf(deck);
      const qa = ['qa-1', 'qa-2', 'qa-3', 'qa-4', 'qa-5', 'qa-6'];

      for (const id of qa.toReversed()) await ask(id, 'qa', 10 + qa.indexOf(id));
      await ask('late', 'production', 50);
      await ask('soon', 'production', 40);

      await page.goto(deck.at(''));
      const row = page.locator('li[data-request]');
      await expect(row.nth(rows - 1)).toBeInViewport({ ratio: 1 });
      await expect(row.first()).toHaveText(/Ship soon.*Production.*shipper.*\d left/);
      await expectSound(page);

      await row.nth(1).click();
      await expect(page.locator('article[data-request="late"]')).toBeFocused();
      await expectOrder(page, 'article', ['soon', 'late', ...qa]);

      const place = await cardOf(page, { id: 'late' }).boundingBox();
      await ask('urgent', 'production', 5);
      await expectOrder(page, 'article', ['soon', 'late', ...qa, 'urgent']);
      expect(await cardOf(page, { id: 'late' }).boundingBox()).toEqual(place);

      await page.getByRole('button', { name: /^Sort/ }).click();
      await expectOrder(page, 'article', ['urgent', 'soon', 'late', ...qa]);

      if (rows === 4) await buttonOf(page, 'List all').click();
      await page.getByRole('combobox', { name: 'Environment' }).selectOption('qa');
      await expectOrder(page, 'article', qa);

      await buttonOf(page, 'Deny several').click();
      const dialog = page.getByRole('dialog', { name: 'Deny several' });
      await dialog.getByLabel('All 6').check();
      await dialog.getByLabel('Ship qa-2').uncheck();
      await dialog.getByLabel('Reason').fill('QA is frozen');
      await ask('unseen', 'qa');
      await expectSound(page);
      await buttonOf(dialog, 'Deny 5 requests').click();
      await expect(dialog).toBeHidden();

      const { items } = await ownerAt(deck.url).call('v1/requests');
      const denied = items.filter(({ reason }) => reason === 'QA is frozen').map(({ id }) => id);
      expect(denied.sort()).toEqual(qa.filter((id) => id !== 'qa-2'));
    });
  });
}

test('deploys, what a card would replace, who else reads it, and trends', async ({
  page,
  serve,
  openBrowser,
}) => {
  const deck = await serve({ bus: true });
  const { ask, report } = await agentOf(deck);
  const owner = ownerAt(deck.url);

  for (const [id, commit, status] of [
    ['old', 'aaaaaaa1', 'completed'],
    ['current', 'bbbbbbb2', 'completed'],
    ['broken', 'ccccccc3', 'failed'],
  ]) {
    await ask(id, 'qa', 60, commit);
    await owner.vote(id);
    await report(id, 'started');
    await report(id, status);
  }

  await page.goto(deck.at('deploys'));
  await expect(page.locator('[data-environment="qa"] [data-deploy]')).toHaveText([
    /Ship current.*Completed.*Approved by owner.*bbbbbbb2/,
    /Ship broken.*Failed/,
    /Ship old.*Completed/,
  ]);
  await expect(page.getByText('knows only the deploys that it saw')).toBeVisible();
  await expect(page.locator('nav a', { hasText: /Workspace|Threads/ })).toHaveCount(0);
  await expectSoundAtEachSize(page);

  await buttonOf(page, 'No known gaps').focus();
  await expect(page.getByRole('tooltip')).toContainText('may have missed events');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('tooltip')).toBeHidden();

  await ask('next', 'qa', 60, 'ddddddd4');
  await openView(page, 'Decisions');

  const card = cardOf(page, { id: 'next' });
  await expect(card).toContainText(/Would replace bbbbbbb2.*A later deploy/);
  await expect(card.getByRole('link', { name: 'Compare' })).toHaveAttribute(
    'href',
    'https://github.com/acme/shop/compare/bbbbbbb2...ddddddd4',
  );

  const { link } = await owner.call('v1/people', { name: 'ana', role: 'approver' });
  const ana = await openBrowser();
  await ana.request.post(`${deck.localUrl}v1/invitation/acceptance`, {
    data: { secret: new URL(link).hash.slice(1) },
  });
  await ana.goto(`${deck.localUrl}decisions`);
  await expect(card).toContainText('ana also has this open', { timeout: 30_000 });

  await page.setViewportSize(SIZES[1].viewport);
  await buttonOf(page, 'Show charts').click();
  const chart = page.getByRole('figure', { name: 'Requests a day' });
  await chart.getByText('Show as a table').click();
  await expect(chart.getByRole('row').last().getByRole('cell')).toHaveText(['3', '0', '0', '0']);
  await expectSoundAtEachSize(page);
});
