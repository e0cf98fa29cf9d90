import { expect, expectLink, test } from './support/index.ts';

test('the same build works under a sub-path, deep links and workers included', async ({
  page,
  serve,
}) => {
  const deck = await serve({ demo: true, base: '/a/b/' });

  const missing: string[] = [];
  page.on('response', (response) => response.status() === 404 && missing.push(response.url()));

  await page.goto(deck.at('sessions'));
  await expectLink(page, 'graymatter');
  await expectLink(page, 'swarmd');

  const links = await page.getByRole('link').evaluateAll((all) => all.map(({ href }) => href));
  const own = links.filter((link) => link.startsWith(new URL(deck.url).origin));
  expect(own.length).toBeGreaterThan(0);
  expect(own.filter((link) => !`${link}/`.startsWith(deck.url))).toEqual([]);

  expect(missing).toEqual([]);
});
