import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { generateRequestDetails } from 'web-push';
import { publicLookup } from './address.ts';
import type { Subscription } from './subscriptions.ts';

export interface PushSettings {
  vapid: { subject: string; publicKey: string; privateKey: string };
  /** Origins that need not be public. */
  listed: string[];
}

/** A phone that is off for longer than this has no use for the message. */
const KEEP_SECONDS = 3600;

/** Encrypts a message for one browser and posts it to its push service. Returns the HTTP status. */
export async function sendPush(
  subscription: Subscription,
  message: object,
  { vapid, listed }: PushSettings,
  signal: AbortSignal,
): Promise<number> {
  const { headers, body } = generateRequestDetails(subscription, JSON.stringify(message), {
    vapidDetails: vapid,
    TTL: KEEP_SECONDS,
    urgency: 'high',
  });

  const url = new URL(subscription.endpoint);
  const lookup = listed.includes(url.origin) ? undefined : publicLookup;
  const { request } = url.protocol === 'https:' ? https : http;

  const outgoing = request(url, { method: 'POST', headers, lookup, signal, agent: false }).end(
    body,
  );
  const [response] = await once(outgoing, 'response');

  outgoing.on('error', () => {}).destroy();
  return response instanceof http.IncomingMessage ? (response.statusCode ?? 0) : 0;
}
