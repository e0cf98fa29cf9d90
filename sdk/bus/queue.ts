import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { type Fields, fields, parseJson } from '../../src/protocol/json.ts';
import { type Header, textOf } from '../../src/protocol/stomp.ts';
import { StompClient } from '../../src/protocol/stompClient.ts';
import { type Api, pauseAfter } from '../api.ts';
import { hasCode, SwarmdeckError } from '../error.ts';

export interface QueueListener {
  signal: AbortSignal;
  onMessage(message: Fields): void;
  onError(error: unknown): void;
}

/** In this mode the bus sends a command again on each connection, until an event answers it. */
const ACK_MODE: Header = ['ack', 'client-individual'];

/** Follows an instance's queue until the signal ends it. Resolves once it is first subscribed. */
export function followQueue(api: Api, instanceId: string, listener: QueueListener): Promise<void> {
  const { signal, onMessage, onError } = listener;
  let failures = 0;

  /** Resolves when the connection ends, with the server's reason if it gave one. */
  async function listen(onSubscribed: () => void): Promise<string | undefined> {
    // This is what tells a removed token, which is final, from a server that is away.
    await api.whoami(signal);

    const { url, token } = await api.locate();
    signal.throwIfAborted();

    return new Promise((resolve) => {
      const socket = new WebSocket(`${url.replace(/^http/, 'ws')}swarm`, ['v12.stomp']);

      function end(reason?: string): void {
        signal.removeEventListener('abort', stop);
        client.close();
        socket.terminate();
        resolve(reason);
      }

      const stop = (): void => end();
      signal.addEventListener('abort', stop);

      const client = new StompClient(socket, [['Authorization', `Bearer ${token}`]], {
        async connected() {
          const destination = `/queue/agents/${instanceId}/commands`;
          const headers: Header[] = [['id', 'commands'], ['destination', destination], ACK_MODE];

          if (await client.request('subscribed', 'SUBSCRIBE', headers)) onSubscribed();
        },

        message(frame) {
          if ('error' in frame) return;

          onMessage(fields(parseJson(textOf(frame).replace(/^\uFEFF/, ''))));
        },

        ended: (ending) => end('said' in ending ? ending.said : undefined),
      });
    });
  }

  return new Promise((resolve, reject) => {
    let wasSubscribed = false;

    function onSubscribed(): void {
      wasSubscribed = true;
      failures = 0;
      resolve();
    }

    async function keepListening(): Promise<void> {
      while (!signal.aborted) {
        const reason = await listen(onSubscribed).catch((error: unknown) => {
          if (!hasCode(error, 'unreachable')) throw error;
          return error.message;
        });

        if (!wasSubscribed) {
          const cause = reason || 'the connection closed.';
          throw new SwarmdeckError('unreachable', `Cannot listen for commands: ${cause}`);
        }

        await sleep(pauseAfter(failures++), undefined, { signal });
      }
    }

    keepListening().catch((error: unknown) => {
      if (!wasSubscribed) reject(error);
      else if (!signal.aborted) onError(error);
    });
  });
}
