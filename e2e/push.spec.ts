import { startPushService } from '../server/push/testing/pushService.ts';
import { launch, scratchHome } from './support/command.ts';
import { expect, expectAccessible, test } from './support/index.ts';
import { buttonOf, openView } from './support/page.ts';

test('a push opens its card, and what was decided there verifies in the Proofs view', async ({
  page,
  context,
  keep,
  serve,
}) => {
  const service = await keep(startPushService());
  const phone = service.newBrowser();
  const deck = await serve({ bus: true, base: '/deck/', pushOrigins: [service.origin] });

  // Chromium would subscribe with its maker's push service, which a test must not call.
  await context.grantPermissions(['notifications']);
  await context.addInitScript((subscription) => {
    let current = null;

    PushManager.prototype.getSubscription = async () => current;
    PushManager.prototype.subscribe = async () =>
      (current = { ...subscription, toJSON: () => subscription });
  }, phone.subscription);

  const devtools = await context.newCDPSession(page);
  const registered = new Promise((resolve) => {
    devtools.on(
      'ServiceWorker.workerRegistrationUpdated',
      ({ registrations: [first] }) => first && resolve(first),
    );
  });
  await devtools.send('ServiceWorker.enable');

  await page.goto(deck.at('settings'));
  const subscribed = page.waitForResponse(
    (response) => response.request().method() === 'PUT' && response.url().endsWith('/v1/push'),
  );
  await page.getByLabel('Push to this device').click();
  expect((await subscribed).ok()).toBe(true);

  expect((await devtools.send('Page.getAppManifest')).errors).toEqual([]);

  const home = await keep(scratchHome());
  const env = { ...home.env, HOME: deck.home };
  const asker = await keep(
    launch(['ask', '--json', '--id', 'ship-1', '--title', 'Ship 4.15'], { ...home, env }),
  );

  await expect.poll(() => phone.received.length).toBe(1);
  await devtools.send('ServiceWorker.deliverPushMessage', {
    origin: new URL(deck.localUrl).origin,
    registrationId: (await registered).registrationId,
    data: JSON.stringify(phone.received[0].message),
  });

  const [worker] = context.serviceWorkers();
  const shown = () =>
    worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body));
  await expect.poll(shown).toEqual(['Ship 4.15']);

  // Only a real tap lets a worker open a window, so this one is asked where it would go.
  const card = await worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();

    return new Promise((resolve) => {
      clients.openWindow = async (url) => resolve(String(url));
      dispatchEvent(new NotificationEvent('notificationclick', { notification }));
    });
  });

  await page.goto(card);
  await buttonOf(page.locator('[data-request="ship-1"]'), 'Approve').click();
  expect((await asker.ended).status).toBe(0);

  const trail = (await launch(['audit', 'export'], { ...home, env }).ended).stdout;
  const { receipt } = await (await fetch(deck.at('v1/requests/ship-1'))).json();

  async function drop(text: string, verdict: string, words: string) {
    await page
      .locator('[data-pick="files"]')
      .setInputFiles({ name: 'file.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });
    await expect(page.locator(`[data-verdict="${verdict}"]`)).toContainText(words);
  }

  await openView(page, 'Proofs');
  await drop(trail, 'verified', 'This server');
  await drop(trail.replace('Ship 4.15', 'Ship 4.16'), 'rejected', 'Entry 2 was changed');
  await drop(`${receipt}\r\n`, 'verified', 'approved by owner');
  await expectAccessible(page);
  await drop(receipt.replace('.eyJ', '.eyK'), 'rejected', 'It was changed');
});
