import { keyedDigestOf } from '../../src/protocol/digest.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { Environment } from '../environment.ts';
import type { Parts } from '../parts.ts';
import type { Options } from '../settings/options.ts';
import { errorMessage } from '../userError.ts';
import { DEFAULT_EVENTS } from './events.ts';
import { dropStale, queueMessages, subscribe } from './outbox.ts';
import { OutboxSender } from './sender.ts';
import { sendToWebhook, signingKeyIn } from './webhook.ts';

const UPKEEP_EVERY_MS = 10 * 60_000;

/**
 * From here on every change to a request is queued. Returns the function that starts sending, for
 * when the console's address is known.
 */
export async function openNotifications(
  store: RequestStore,
  { notifyUrl: url, notifyEvents = DEFAULT_EVENTS }: Options,
  { env, log }: { env: Environment; log(line: string): void },
  parts: Parts,
): Promise<(consoleUrl: string) => void> {
  const { deps } = store;

  // Even with no webhook of its own: another server on this database may have one.
  store.onSave(queueMessages(deps));
  parts.repeat(UPKEEP_EVERY_MS, () => dropStale(deps));

  if (url === undefined) return () => {};

  const signingKey = signingKeyIn(env);
  const id = `webhook ${keyedDigestOf(url, deps.secret.hashKey)}`;

  // A full disk must not keep the server from starting.
  await dropStale(deps)
    .then(() => subscribe(deps, id, notifyEvents))
    .catch((error: unknown) => log(`notifyUrl may miss messages. ${errorMessage(error)}`));

  parts.repeat(UPKEEP_EVERY_MS, () => subscribe(deps, id, notifyEvents));

  return (consoleUrl) => {
    const send = sendToWebhook({ url, signingKey, consoleUrl });
    parts.add(new OutboxSender(store, { id, name: 'notifyUrl', send }, log));
  };
}
