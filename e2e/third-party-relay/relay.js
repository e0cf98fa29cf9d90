import { once } from 'node:events';
import { NostrRelay } from '@nostr-relay/core';
import { EventRepositorySqlite } from '@nostr-relay/event-repository-sqlite';
import { Validator } from '@nostr-relay/validator';
import { WebSocketServer } from 'ws';

/**
 * Serves @nostr-relay/core on loopback. It silently caps a page at ten times `defaultLimit`.
 *
 * @param {{ defaultLimit: number }} options
 * @returns {Promise<{ url: string, add(event: object): Promise<void>, find(filter: object): Promise<object[]>, close(): Promise<void> }>}
 */
export async function startThirdPartyRelay({ defaultLimit }) {
  const store = new EventRepositorySqlite(':memory:', { defaultLimit });
  await store.init();

  // Its caches would answer a repeated query or event with an outdated result.
  const relay = new NostrRelay(store, { filterResultCacheTtl: 0, eventHandlingResultCacheTtl: 0 });
  const validator = new Validator();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });

  server.on('connection', (socket) => {
    relay.handleConnection(socket);
    socket.on('close', () => relay.handleDisconnect(socket));
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      validator
        .validateIncomingMessage(data)
        .then((message) => relay.handleMessage(socket, message))
        .catch((error) => socket.send(JSON.stringify(['NOTICE', error.message])));
    });
  });
  await once(server, 'listening');

  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    find: (filter) => store.find(filter),

    async add(event) {
      const { success, message } = await relay.handleEvent(event);
      if (!success) throw new Error(message);
    },

    async close() {
      for (const socket of server.clients) socket.terminate();
      await new Promise((resolve) => server.close(resolve));
      await relay.destroy();
    },
  };
}
