import { expect, expectLink, test } from './support/index.ts';

test('the same build works under a sub-path, deep links and workers included', async ({
  page,
  serve,
}) => {
  const deck = await serve({ demo: true, base: '/a/b/' });

  const missing: string[] = [];
  page.on('response', (response) => response.status() === 404 && missing.push(response.url()));

  await page.goto(deck.at('sessions/no-such-session'));
  await expectLink(page, 'graymatter');
  await expectLink(page, 'swarmd');

  const links = await page.getByRole('link').evaluateAll((all) => all.map(({ href }) => href));
  const own = links.filter((link) => link.startsWith(new URL(deck.url).origin));
  expect(own.length).toBeGreaterThan(0);
  expect(own.filter((link) => !`${link}/`.startsWith(deck.url))).toEqual([]);

  // The verifier and the graph's layout each run in a worker that loads on demand.
  await page.goto(deck.at('proofs'));
  await page.getByRole('button', { name: 'Load a sample' }).click();
  await expect(page.locator('[data-verdict]').first()).toHaveAttribute('data-verdict', 'verified');
  await expect(page.locator('.react-flow__node').first()).toBeVisible();

  expect(missing).toEqual([]);
});
