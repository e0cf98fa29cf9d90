import { dirname } from 'node:path';
import { launch, SWARMDECK, scratchHome, startProgram } from './support/command.ts';
import { cardFor, deny } from './support/decisions.ts';
import { expect, expectAccessible, expectLink, test } from './support/index.ts';
import { buttonOf } from './support/page.ts';

test('the demo gives way to a real ask, and both outcomes reach the history', async ({
  page,
  keep,
}) => {
  test.slow();

  const home = await keep(scratchHome());
  const args = ['--port', '0', '--data-dir', `${home.path}/Dana's data`];
  const server = await keep(launch(args, home));

  await page.goto((await server.ready()).replace('?', 'decisions?'));
  await expectLink(page, 'graymatter');
  await expect(page.locator('[data-demo]')).toBeVisible();
  await expect(page.locator('main')).toContainText('to production');

  await page.getByRole('button', { name: 'Connect an agent' }).click();
  await expectAccessible(page);

  // The line is run as it is shown, with the dialog left open.
  const line = await page.getByRole('region', { name: 'Any command' }).locator('pre').innerText();
  const env = { ...home.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };

  const run = (text: string) =>
    keep(
      startProgram(['sh', '-c', `exec node "$0"${text.replace(/^swarmdeck/, '')}`, SWARMDECK], {
        cwd: home.path,
        env,
      }),
    );

  const approved = await run(line);
  await expect(await cardFor(page, approved)).toContainText('Ship 4.15', { timeout: 30_000 });
  await expect(page.locator('[data-demo]')).toHaveCount(0);

  await buttonOf(await cardFor(page, approved), 'Approve').click();
  expect(await approved.ended).toMatchObject({ status: 0, stdout: 'Shipped\n' });

  const denied = await run(line.replace('4.15', '4.16'));
  await deny(await cardFor(page, denied), 'Not today');
  expect(await denied.ended).toMatchObject({ status: 77, stdout: '' });

  expect(await server.stop('SIGINT')).toMatchObject({ status: 0, stderr: '' });
  const again = await keep(launch(args, home));
  await page.goto((await again.ready()).replace('?', 'decisions?'));

  await expect(await cardFor(page, approved)).toHaveAttribute('data-state', 'approved');
  await expect(await cardFor(page, denied)).toHaveAttribute('data-state', 'denied');
  await expect(page.locator('[data-request]')).toHaveCount(2);
  await expect(page.locator('[data-demo]')).toHaveCount(0);
});
