import { Client } from '@stomp/stompjs';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { startConsole, until } from '../../testing/requests.ts';

/** Plain stompjs. `errors` has the message of each ERROR frame. Resolves once CONNECT is answered. */
export async function stompAt(url, connectHeaders = {}, options = {}) {
  const errors = [];
  const receipts = new Set();
  const socket = new WebSocket(url.replace(/^http/, 'ws'), ['v12.stomp', 'v11.stomp']);

  const client = new Client({
    webSocketFactory: () => socket,
    connectHeaders,
    reconnectDelay: 0,
    onStompError: ({ headers }) => errors.push(headers.message),
    onUnhandledReceipt: ({ headers }) => receipts.add(headers['receipt-id']),
    ...options,
  });

  socket.on('error', () => {});
  client.activate();
  onTestFinished(() => client.deactivate({ force: true }));
  await until(() => expect(client.connected || errors.length > 0).toBe(true));

  /** Resolves with the server's refusal, or with undefined once it has given the receipt. */
  async function confirmed(act) {
    const receipt = crypto.randomUUID();

    act(receipt);
    await until(() => expect(receipts.has(receipt) || errors.length > 0).toBe(true));

    return receipts.has(receipt) ? undefined : errors[0];
  }

  return {
    client,
    socket,
    errors,

    send: (destination, message) =>
      confirmed((receipt) => {
        const body = typeof message === 'string' ? message : JSON.stringify(message);
        client.publish({ destination, body, headers: { receipt } });
      }),

    /** The list fills as messages come. */
    async subscribe(destination, headers = {}) {
      const messages = [];

      await confirmed((receipt) =>
        client.subscribe(destination, (message) => messages.push(message), { ...headers, receipt }),
      );
      return messages;
    },

    async leave() {
      await client.deactivate();
    },
  };
}

/** A server on its built-in bus. Calls are made as its owner. */
export async function builtIn(settings = {}) {
  const server = await startConsole({ bus: true, ...settings });

  async function addAgent(name) {
    const { token } = (await server.call('v1/agent-tokens', { name })).body;
    const authorization = `Bearer ${token}`;

    async function http(method, route, body = undefined) {
      const text = typeof body === 'object' ? JSON.stringify(body) : body;
      const headers = { authorization, connection: 'close' };
      const response = await fetch(server.localUrl + route, { method, body: text, headers });

      return { status: response.status, body: await response.json().catch(() => null) };
    }

    return {
      token,
      source: { agentId: name, instanceId: `${name}-01` },
      queue: `/queue/agents/${name}-01/commands`,
      http,
      post: (event) => http('POST', 'v1/events', event),
      connect: (options) =>
        stompAt(`${server.localUrl}swarm`, { Authorization: authorization }, options),
    };
  }

  return { server, addAgent };
}

export const idsIn = (messages) => messages.map(({ body }) => JSON.parse(body).eventId);
