import { createHmac } from 'node:crypto';
import * as v from 'valibot';
import { viewOf } from '../decisions/view.ts';
import type { Environment } from '../environment.ts';
import { errorMessage, UserError } from '../userError.ts';
import { chatText } from './chatText.ts';
import type { Message, Recipient } from './sender.ts';

export interface WebhookSettings {
  url: string;
  signingKey: Buffer | undefined;
  /** The address for links, with no access key. */
  consoleUrl: string;
}

/** Posts to `notifyUrl`. Only a title and a link leave the server, never a command. */
export function sendToWebhook({ url, signingKey, consoleUrl }: WebhookSettings): Recipient['send'] {
  return async ({ id, event, record }: Message, signal) => {
    const { title, url: link } = viewOf(record, consoleUrl);
    const body = JSON.stringify({ title, link, event, text: chatText(event, record, link) });
    const headers = {
      'content-type': 'application/json',
      ...standardHeaders(id, body, signingKey),
    };

    try {
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body,
        redirect: 'manual',
        signal,
      });

      await response.body?.cancel();
      return response.ok ? null : `HTTP ${response.status}`;
    } catch (error) {
      return errorMessage(error instanceof Error ? (error.cause ?? error) : error);
    }
  };
}

export function signingKeyIn(env: Environment): Buffer | undefined {
  const secret = env.SWARMDECK_WEBHOOK_SECRET?.trim();
  if (!secret) return undefined;

  const encoded = secret.replace(/^whsec_/, '');
  if (v.is(v.pipe(v.string(), v.nonEmpty(), v.base64()), encoded))
    return Buffer.from(encoded, 'base64');

  throw new UserError(
    'SWARMDECK_WEBHOOK_SECRET must be base64, with or without whsec_ before it. To make one: echo whsec_$(openssl rand -base64 32)',
    2,
  );
}

/** See https://www.standardwebhooks.com. */
function standardHeaders(
  id: string,
  body: string,
  key: Buffer | undefined,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = { 'webhook-id': id, 'webhook-timestamp': timestamp };
  if (key === undefined) return headers;

  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { ...headers, 'webhook-signature': `v1,${signature}` };
}
