import { Client } from '@stomp/stompjs';
import { createParser } from 'eventsource-parser';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { unwrap } from '../graymatter/unwrap.ts';
import { Log } from '../support/log.ts';

/** Closes what was started when the test ends. */
export async function kept<Started extends { close(): unknown }>(starting: Promise<Started>) {
  const started = await starting;
  onTestFinished(async () => void (await started.close()));
  return started;
}

/** `call('POST /v1/claims', body)`. A body that is text is sent as it is. */
export function restClient(url: string, token?: string) {
  return async (route: string, body?: unknown, headers = {}) => {
    const [method, path] = route.split(' ');
    const response = await fetch(url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });

    const isJson = response.headers.get('content-type')?.includes('json');
    const reply = isJson ? await response.json() : await response.text();
    return { status: response.status, headers: response.headers, body: reply };
  };
}

/** Resolves once the broker has accepted or refused the connection. */
export async function stompClient(wsUrl: string, { headers = {}, heartbeatMs = 0 } = {}) {
  const messages = new Log();
  const happenings = new Log<string>();
  const client = new Client({
    webSocketFactory: () => new WebSocket(wsUrl, ['v12.stomp']),
    connectHeaders: headers,
    reconnectDelay: 0,
    heartbeatIncoming: heartbeatMs,
    heartbeatToleranceMultiplier: 10_000,
    heartbeatOutgoing: 0,
    onConnect: () => happenings.add('connected'),
    onHeartbeatReceived: () => happenings.add('heartbeat'),
    onStompError: (frame) => happenings.add(`error: ${frame.headers.message}`),
    onWebSocketClose: () => happenings.add('closed'),
  });

  onTestFinished(() => client.deactivate({ force: true }));
  client.activate();

  return {
    greeting: await happenings.waitFor(),
    happenings,
    messages,
    subscribe(...topics: string[]) {
      for (const topic of topics) client.subscribe(topic, ({ body }) => messages.add(unwrap(body)));
    },
    send(destination: string, message: unknown) {
      client.publish({ destination, body: JSON.stringify(message) });
    },
  };
}

/** Resolves once the headers are in. A ping is logged as `'ping'`, and the end as `'closed'`. */
export async function sseClient(url: string, headers = {}) {
  const frames = new Log();
  const parser = createParser({
    onEvent: ({ event, data }) => frames.add(event === 'ping' ? event : JSON.parse(data)),
  });

  const response = await fetch(url, { headers });
  response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
    .catch(() => frames.add('closed'));

  return {
    frames,
    /** The seq of each frame so far, once `last` has come. */
    async through(last: number | string) {
      await frames.waitFor((frame) => (frame.seq ?? frame) === last);
      return frames.all().map((frame) => frame.seq ?? frame);
    },
  };
}
