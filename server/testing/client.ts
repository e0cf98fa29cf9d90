import { once } from 'node:events';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

interface Call {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

/** Unlike `fetch`, this sends the path and the headers exactly as written. */
export async function call(port: number, path: string, { body, ...options }: Call = {}) {
  const outgoing = request({ host: '127.0.0.1', port, path, agent: false, ...options }).end(body);
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];

  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** The HTTP status that a WebSocket handshake gets. */
export async function handshakeStatus(port: number, path: string, headers: OutgoingHttpHeaders) {
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
  };

  const outgoing = request({ host: '127.0.0.1', port, path, headers: { ...upgrade, ...headers } });

  return new Promise<number | undefined>((resolve, reject) => {
    const finish = (response: IncomingMessage) => {
      resolve(response.statusCode);
      response.socket.destroy();
    };

    outgoing.on('upgrade', finish).on('response', finish).on('error', reject).end();
  });
}

/** An open STOMP socket, with all that it has heard. */
export async function openSocket(url: string) {
  const socket = new WebSocket(url.replace(/^http/, 'ws'), ['v12.stomp']);
  onTestFinished(() => socket.terminate());

  const heard: string[] = [];
  socket.on('message', (data) => heard.push(String(data)));

  const closed = new Promise<{ code: number; reason: string }>((resolve) => {
    socket.on('close', (code, reason) => resolve({ code, reason: String(reason) }));
  });

  await once(socket, 'open');
  return { socket, heard, closed };
}
