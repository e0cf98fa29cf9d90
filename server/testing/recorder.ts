import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';
import { keep } from './scratch.ts';

export interface Recorded {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

type Respond = (response: ServerResponse, request: Recorded) => void;

const healthy: Respond = (response) => response.end('{"ok":true,"version":"0.0.1"}');

/** A backend that says yes to everything, and notes what is sent on to it over HTTP and WebSocket. */
export async function startRecorder(respond = healthy) {
  const requests: Recorded[] = [];
  const messages: string[] = [];
  const sockets: WebSocket[] = [];

  const server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const recorded = { method, url, headers, body: await text(request) };

    // The server's own polls ask for a fresh reply. The proxy passes no such header on.
    if (method !== 'GET' || headers.pragma !== 'no-cache') requests.push(recorded);
    respond(response, recorded);
  });

  new WebSocketServer({ server }).on('connection', (socket, { url = '', headers }) => {
    requests.push({ method: 'UPGRADE', url, headers, body: '' });
    sockets.push(socket);
    socket.on('message', (data) => messages.push(String(data)));
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return keep({
    url: `http://127.0.0.1:${port}`,
    socketUrl: `ws://127.0.0.1:${port}/ws`,
    port,
    requests,
    messages,
    sockets,

    async close() {
      for (const socket of sockets) socket.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  });
}
