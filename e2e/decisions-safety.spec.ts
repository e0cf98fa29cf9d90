import { cardOf, deny, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, PHONE } from './support/page.ts';

test('requests that come and go during a press move nothing and receive nothing', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  const above = daemon.askRunPermission({ command: 'echo above' });

  await page.clock.install();
  await page.goto(deck.at('decisions'));
  await expect(cardOf(page, above)).toBeVisible();

  const pressed = daemon.askRunPermission({ command: 'echo pressed' });
  const approve = buttonOf(cardOf(page, pressed), 'Approve');

  await expect(approve).toBeEnabled();
  await approve.hover();
  const place = await approve.boundingBox();
  await page.mouse.down();

  const arrival = daemon.askRunPermission({ command: 'echo arrival' });
  above.withdraw();

  await expect(cardOf(page, arrival)).toBeAttached();
  await expect(cardOf(page, above)).toHaveAttribute('data-state', 'withdrawn');
  await expect(cardOf(page, above)).toContainText('withdrawn with no decision');
  await expect(cardOf(page, above).getByRole('button', { name: /Approve|Deny/ })).toHaveCount(0);
  await page.clock.runFor(10_000);
  expect(await approve.boundingBox()).toEqual(place);

  await page.mouse.up();
  await expect(cardOf(page, pressed)).toHaveAttribute('data-state', 'approved');
  expect(daemon.answers.all()).toMatchObject([{ askId: pressed.id }]);

  // With the pointer gone, settled cards go to history.
  await page.mouse.move(0, 0);
  await page.clock.runFor(10_000);
  await expect(page.locator('details[data-state="withdrawn"]')).toBeVisible();
});

test('a click is ignored when the request has just appeared or the window just gained focus', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  await page.goto(deck.at('decisions'));
  await expect(page.getByText('Nothing is waiting.')).toBeVisible();

  const search = page.getByLabel('Search the history');
  await search.focus();

  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const approve = document.querySelector<HTMLElement>('button[value="approve"]');
      if (!approve) return;

      observer.disconnect();
      approve.click();
    });

    observer.observe(document.body, { childList: true, subtree: true });
  });

  const card = cardOf(page, daemon.askRunPermission());
  await expect(card).toContainText('too soon');
  await expect(search).toBeFocused();

  // A click on a window in the background focuses it first.
  await page.evaluate(() =>
    addEventListener('pointerdown', () => dispatchEvent(new FocusEvent('focus')), {
      capture: true,
      once: true,
    }),
  );
  await buttonOf(card, 'Approve').click({ delay: 600 });

  await deny(card, 'Only this was meant');
  await expect(card).toHaveAttribute('data-state', 'denied');
  expect(daemon.answers.all()).toMatchObject([{ result: 'denied' }]);
});

test('keys move and decide, but stray typing and a held key do not', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  await page.goto(deck.at('decisions'));

  const asks = [];
  for (const command of ['echo first', 'echo second']) {
    asks.push(daemon.askRunPermission({ command }));
    await expect(page.getByText(command, { exact: true }).first()).toBeVisible();
  }

  const [first, second] = asks.map((ask) => cardOf(page, ask));
  await expect(buttonOf(first, 'Approve')).toBeEnabled();

  await page.keyboard.press('j');
  await page.keyboard.type('a ');
  await expect(first).toBeFocused();

  // In one turn of the page's event loop, so that a slow machine cannot stretch the typing out.
  await page.evaluate(() => {
    for (const key of 'ls -la') {
      document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    }

    (document.activeElement as HTMLElement).click();
  });
  await expect(first).toContainText('too soon');

  await page.keyboard.press('j');
  await page.keyboard.press('d');
  await expect(buttonOf(second, 'Deny')).toBeEnabled();
  await page.keyboard.down('Enter');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await page.keyboard.type('Wrong branch\n');
  expect(await asks[1].answer).toMatchObject({ result: 'denied', message: 'Wrong branch' });

  const third = daemon.askRunPermission({ command: 'echo third' });
  await expect(buttonOf(cardOf(page, third), 'Approve')).toBeEnabled();

  await page.keyboard.press('k');
  await page.keyboard.press('a');
  await expect(buttonOf(first, 'Approve')).toBeEnabled();
  await page.keyboard.down('Enter');
  await expect(first).toHaveAttribute('data-state', 'approved');

  // Enter is still down, and repeats even on the next request's button.
  await buttonOf(cardOf(page, third), 'Approve').focus();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');

  await deny(cardOf(page, third), 'Only this was meant');
  expect((await third.answer).result).toBe('denied');
  expect(daemon.answers.all()).toHaveLength(3);
});

test.describe('on a phone', () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test('a hundred-line command has one scroll area and its buttons in reach', async ({
    page,
    withDaemon,
  }) => {
    const { daemon, deck } = await withDaemon();
    const command = Array.from({ length: 100 }, (_, line) => `echo step ${line}`).join('\n');
    const card = cardOf(page, daemon.askRunPermission({ command }));

    await page.goto(deck.at('decisions'));

    for (const name of ['Approve', 'Deny']) {
      await expect(buttonOf(card, name)).toBeInViewport({ ratio: 1 });

      const { width, height } = await buttonOf(card, name).boundingBox();
      expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    }

    const scrolling = await page.evaluate(() =>
      [...document.querySelectorAll('*')]
        .filter((element) => /auto|scroll/.test(getComputedStyle(element).overflow))
        .concat(document.documentElement)
        .map((element) => ({
          down: element.scrollHeight > element.clientHeight,
          across: element.scrollWidth > element.clientWidth,
        }))
        .filter(({ down, across }) => down || across),
    );

    expect(scrolling).toEqual([{ down: true, across: false }]);
    await expectAccessible(page);

    await test.step('the bar counts the lines that have not been on screen, and leads to them', async () => {
      const unseen = card.getByRole('button', { name: /more lines? to read/ });
      const count = () => unseen.evaluateAll(([button]) => Number(button?.dataset.unseen ?? 0));

      await expect(unseen).toBeInViewport();

      // Jumping to the end does not count as reading the middle.
      await card.evaluate((card) => card.scrollIntoView({ block: 'end' }));
      await expect(unseen).toBeInViewport();

      for (let left = await count(); left > 0; left = await count()) {
        await unseen.click();
        await expect.poll(count).toBeLessThan(left);
      }
    });

    await buttonOf(card, 'Approve').tap();
    await expect(card).toHaveAttribute('data-state', 'approved');
  });

  test('a request is picked from the list, its outcome stays in view, and the next opens at its head', async ({
    page,
    withDaemon,
  }) => {
    const { daemon, deck } = await withDaemon();
    const command = 'echo step\n'.repeat(100);
    for (let count = 0; count < 3; count++) daemon.askRunPermission({ command });

    await page.goto(deck.at('decisions'));
    await expect(page.locator('article')).toHaveCount(3);

    const [, picked, next] = await page
      .locator('article')
      .evaluateAll((cards) => cards.map((card) => ({ id: card.dataset.decision })));
    const card = cardOf(page, picked);

    await page.getByRole('button', { name: 'List all' }).tap();
    await page.getByRole('dialog').getByRole('link').nth(1).tap();
    await expect(card.getByRole('heading')).toBeInViewport();

    await page.locator('#view').evaluate((view) => view.scrollBy(0, 600));
    await buttonOf(card, 'Approve').tap();
    await expect(card.getByRole('status').filter({ hasText: 'Approved' })).toBeInViewport();
    await expect(card.getByRole('heading')).not.toBeInViewport();

    await buttonOf(card, 'Move to history').press('Enter');
    await expect(cardOf(page, next).getByRole('heading')).toBeInViewport();
  });
});
