import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { events, startDaemon, startGrayMatter } from '../mock-server/index.ts';
import config from '../playwright.config.ts';
import { ROOT } from '../scripts/lib/run.js';
import { SECURITY_HEADERS, WORKER_POLICY } from '../server/access/headers.ts';
import { freePorts } from '../server/testing/ports.ts';
import { SWARMD_ROUTES } from '../src/sources/swarmd/server.ts';
import { scratchHome } from './support/command.ts';
import { cardOf, deny } from './support/decisions.ts';
import { expect, expectLink, test } from './support/index.ts';
import { NGINX, SITE_ACCOUNT, startNginx } from './support/nginx.ts';
import { needProgram } from './support/programs.ts';

needProgram('nginx', NGINX);

// The certificate is our own, and a shared worker is beyond the reach of `ignoreHTTPSErrors`.
const { launchOptions } = config.use;
test.use({
  ignoreHTTPSErrors: true,
  launchOptions: { ...launchOptions, args: [...launchOptions.args, '--ignore-certificate-errors'] },
});

test.describe.configure({ mode: 'default' });

test('behind TLS and under a sub-path, a deep link opens with the key and stays live', async ({
  page,
  keep,
  serve,
}) => {
  const [bus, daemon] = [await keep(startGrayMatter()), await keep(startDaemon())];
  const [port] = await freePorts(1);
  const publicUrl = `https://127.0.0.1:${port}/deck/`;

  const deck = await serve({ graymatter: bus.url, swarmd: daemon.url, publicUrl });
  const upstream = { '127.0.0.1:4747': `127.0.0.1:${deck.port}` };
  const nginx = await keep(startNginx('nginx-proxy.conf', port, upstream));

  expect((await page.goto(publicUrl))?.status()).toBe(401);

  await page.goto(`${publicUrl}decisions?key=${deck.key}`);
  await expect(page).toHaveURL(`${publicUrl}decisions`);
  await expectLink(page, 'swarmd');
  await bus.subscribed();

  const { correlationId } = bus.publish(events.deployRequest());
  const { id } = daemon.askRunPermission({ command: 'git push --force' });

  await expect(page.locator(`[data-decision="${correlationId}"]`).first()).toBeVisible();
  await expect(page.locator(`[data-decision="${id}"]`).first()).toBeVisible();

  await deck.restart(async () => {
    expect((await page.goto(`${publicUrl}?key=${deck.key}`))?.status()).toBe(502);
  });

  for (const log of ['swarmdeck.log', 'swarmdeck-error.log']) {
    expect(readFileSync(join(nginx.folder, log), 'utf8')).not.toContain(deck.key);
  }
});

const statically = test.extend({
  site: async ({ keep }, use) => {
    const bus = await keep(startGrayMatter());
    const daemon = await keep(startDaemon({ version: 'newest', requireToken: true }));

    const { path: root } = await keep(scratchHome());
    await cp(join(ROOT, 'dist'), join(root, 'deck'), { recursive: true });
    await cp(join(ROOT, 'deploy', 'config.json'), join(root, 'deck', 'config.json'));

    const [port] = await freePorts(1);
    const { origin } = await keep(
      startNginx('nginx-static.conf', port, {
        '/srv/swarmdeck': root,
        'http://127.0.0.1:7777': daemon.url,
        'http://127.0.0.1:8080': bus.url,
        'THE-DAEMONS-TOKEN': daemon.token,
      }),
    );

    await use({ bus, daemon, url: `${origin}/deck/` });
  },
});

statically(
  'as static files, a deep link opens with both sources',
  async ({ site, openBrowser }) => {
    const { bus, daemon, url } = site;
    const { id } = daemon.askRunPermission({ command: 'git push --force' });

    const page = await openBrowser({ httpCredentials: SITE_ACCOUNT, ignoreHTTPSErrors: true });
    const response = await page.goto(`${url}decisions/${id}`);

    await expectLink(page, 'graymatter');
    await expectLink(page, 'swarmd');
    await expect(page.locator(`[data-decision="${id}"]`).first()).toContainText('git push --force');

    await expect(page.getByText('this page listens alone')).toBeVisible();

    const request = bus.publish(events.deployRequest());
    await cardOf(page, request).getByLabel('Your name').fill('on-call');
    await deny(cardOf(page, request), 'Not today');
    await expect(cardOf(page, request)).toHaveAttribute('data-verified', 'false');

    expect(response?.headers()).toMatchObject(SECURITY_HEADERS);
    expect(bus.requests.all().filter(({ headers }) => headers.authorization)).toEqual([]);
  },
);

statically(
  'as static files, the daemon is as well guarded as by our server',
  async ({ site, request }) => {
    const { daemon, url } = site;
    const authorization = `Basic ${btoa(`${SITE_ACCOUNT.username}:${SITE_ACCOUNT.password}`)}`;

    async function status(method: string, path: string, headers = {}) {
      const options = { method, headers: { authorization, ...headers } };
      return (await request.fetch(`${url}proxy/swarmd${path}`, options)).status();
    }

    expect(await status('GET', '/v1/state', { authorization: '' })).toBe(401);
    expect(await status('POST', '/v1/runs', { origin: 'https://elsewhere.example' })).toBe(403);
    expect(await status('GET', '/v1/state', { 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await status('GET', '/v1/inbox')).toBe(404);
    expect(await status('GET', '/v1/events/..%2Finbox')).toBe(404);
    expect(await status('POST', '/v1/shutdown')).toBe(404);
    expect(await status('POST', '/v1/events')).toBe(404);
    expect(daemon.requests.all()).toEqual([]);

    // The stream never ends, and the test above has used it.
    const routes = SWARMD_ROUTES.filter(({ path }) => path !== '/v1/events').map(
      ({ method, path }) => ({ method, path: path.replace(/:\w+/g, '1') }),
    );

    for (const { method, path } of routes) await status(method, path);
    expect(daemon.requests.all()).toMatchObject(routes);

    const asset = await request.get(`${url}assets/none.js`, { headers: { authorization } });
    expect(asset.headers()['content-security-policy']).toBe(WORKER_POLICY);
  },
);
