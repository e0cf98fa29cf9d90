import * as v from 'valibot';
import { requestApi } from './requests.ts';
import { callServer } from './server.ts';

const ROUTE = 'v1/push';

/** Why this browser cannot be pushed to, or null if it can. */
export function pushBlockedBecause(): string | null {
  if (!isSecureContext) return 'It needs HTTPS or localhost.';

  return 'PushManager' in globalThis
    ? null
    : 'This browser does not offer it. On an iPhone, first add this page to the Home Screen.';
}

export async function pushSubscription(): Promise<PushSubscription | null> {
  if (pushBlockedBecause() !== null) return null;

  const registration = await navigator.serviceWorker.getRegistration(document.baseURI);
  return (await registration?.pushManager.getSubscription()) ?? null;
}

export async function startPush(): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted') {
    throw new Error('The browser did not give permission.');
  }

  const { publicKey } = await callServer(v.object({ publicKey: v.string() }), 'GET', ROUTE);
  await navigator.serviceWorker.register('service-worker.js');

  // One that was made for another server's key would be refused.
  await (await pushSubscription())?.unsubscribe();

  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: publicKey,
  });

  await renewPush().catch(async (error: unknown) => {
    await subscription.unsubscribe();
    throw error;
  });
}

/** Tells the server again, since a browser may change its address and a person their sign-in. */
export async function renewPush(): Promise<void> {
  const subscription = await pushSubscription();
  if (subscription)
    await requestApi().open(ROUTE, { method: 'PUT', body: JSON.stringify(subscription) });
}

export async function stopPush(): Promise<void> {
  const subscription = await pushSubscription();
  if (subscription === null) return;

  await subscription.unsubscribe();
  await callServer(v.unknown(), 'DELETE', ROUTE, { endpoint: subscription.endpoint });
}
