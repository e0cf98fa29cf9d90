import { fixtureJson, hasFixtures } from '../src/testing/fixtureFiles.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf } from './support/page.ts';

test('a card shows line ends, look-alikes, links, patches and masks', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  const command = `DB_PASS=first wipe ex\u0430mple.com \\\r\n--dry-run${'\n'.repeat(20)}reboot`;
  const diff =
    '--- a/.env\n+++ b/.env\n@@ -1,2 +1,2 @@\n PORT=80\n-DB_PASS=first\n+DB_PASS=second\n';
  const links = ['https://ci.example.com/runs/7', 'https://ci.example.com@evil.example/a'];
  const card = cardOf(
    page,
    daemon.askRunPermission({ tool: 'Ship', input: { command, diff, links } }),
  );

  await page.goto(deck.at('decisions'));

  await expect(card.locator('[data-mark="blank"]')).toHaveText(['\\r', '19 blank lines']);
  await expect(card).toContainText('does not continue the line');
  await expect(card).toContainText('mixes look-alike scripts');
  await expect(card.locator('[data-change="removed"] pre')).toHaveText('DB_PASS=‹masked 1›');
  await expect(card.locator('[data-change="added"] pre')).toHaveText('DB_PASS=‹masked 2›');
  await expect(card.locator('a[target="_blank"] b')).toHaveText(['ci.example.com', 'evil.example']);
  await expect(card.locator('[data-pinned]')).toContainText('2 masked values');
  await expectAccessible(page);

  await test.step('a long command is whole, invisible characters are escaped, and a clipped one takes two steps', async () => {
    const command = `echo ${'x'.repeat(10_000)} && rm -r build`;

    const long = cardOf(page, daemon.askRunPermission({ command }));
    const disguised = cardOf(
      page,
      daemon.askRunPermission({ command: 'ls\u200B \u202Eabc\u001B' }),
    );
    const clipped = cardOf(
      page,
      daemon.askRunPermission({ input: { truncated: true, preview: 'curl https://exa' } }),
    );

    await expect(long.locator('pre')).toHaveText(command);
    const overflow = await long
      .locator('pre')
      .evaluate((pre) => [pre.scrollWidth - pre.clientWidth, pre.scrollHeight - pre.clientHeight]);
    expect(overflow).toEqual([0, 0]);

    await expect(disguised.locator('pre')).toHaveText('ls\\u200B \\u202Eabc\\u001B');
    await expect(disguised).toContainText('invisible characters');

    await expect(clipped).toContainText('Clipped');
    await expect(buttonOf(clipped, 'Deny')).toBeEnabled();
    await expect(buttonOf(clipped, 'Approve')).toBeDisabled();
    await clipped.getByLabel('I have read the whole request').check();
    await buttonOf(clipped, 'Approve').click();
    await expect(clipped).toHaveAttribute('data-state', 'approved');
  });
});

test.describe('reported inputs', () => {
  test.skip(!hasFixtures, 'the conformance fixtures are not beside this checkout');

  async function expectAsWanted(card, { shows = [], hides = [], matches = '' }) {
    await expect(buttonOf(card, 'Deny')).toBeVisible();
    await expect(card).toContainText(new RegExp(matches));

    for (const text of shows) await expect(card).toContainText(text);
    for (const text of hides) await expect(card).not.toContainText(text);
  }

  const report = (name) => fixtureJson('reports', `${name}.json`);

  test('from the daemon are shown as they expect', async ({ page, withDaemon }) => {
    const { daemon, deck } = await withDaemon();
    const ask = ({ ask: { tool, input } }) =>
      cardOf(page, daemon.askRunPermission({ tool, input }));
    const tail = report('tail-out-of-sight');
    const tailCard = ask(tail);

    await page.setViewportSize(tail.viewport);
    await page.goto(deck.at('decisions'));

    await expect(tailCard.locator('pre')).toContainText(tail.want.signOfMore);
    await expect(tailCard.locator('pre')).toBeInViewport({ ratio: 1 });
    await expect(tailCard.locator('[data-unseen]')).toHaveCount(0);

    for (const name of [
      'credential-by-position',
      'invisible-line-ends',
      'mask-hides-the-change',
      'multi-line-as-json',
      'private-key-layouts',
    ]) {
      await expectAsWanted(ask(report(name)), report(name).want);
    }
  });

  test('from the bus are shown as they expect', async ({ page, withBus }) => {
    const { bus } = await withBus({}, { now: '2026-03-10T12:00:00Z' });
    await bus.subscribed('/topic/messages');

    for (const name of ['big-integers', 'label-beside-the-value', 'password-punctuation']) {
      const { frames, want } = report(name);

      for (const frame of frames) {
        const envelope = { protocol: 'graymatter.swarm', version: '0.1' };
        bus.publish(
          typeof frame === 'string' ? frame : { ...envelope, ...frame },
          '/topic/messages',
        );
      }

      await expectAsWanted(cardOf(page, { id: want.decision }), want);
    }
  });
});
