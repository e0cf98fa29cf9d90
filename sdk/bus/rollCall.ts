import * as http from 'node:http';
import * as https from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fields } from '../../src/protocol/json.ts';
import type { Api } from '../api.ts';

/**
 * Resolves when a person calls the roll, after `ms`, or at the signal, whichever comes first. It does
 * not keep the process running, as `fetch` would.
 */
export async function untilRollCall(api: Api, ms: number, signal: AbortSignal): Promise<void> {
  const wait = new AbortController();
  const end = (): void => wait.abort();

  async function listen(): Promise<void> {
    const { url, token } = await api.locate();
    const headers = { authorization: `Bearer ${token}` };
    const address = `${url}v1/roll-call?wait=${Math.ceil(ms / 1000)}`;
    const { get } = url.startsWith('https:') ? https : http;

    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      get(address, { headers, agent: false, signal: wait.signal }, resolve)
        .on('socket', (socket) => socket.unref())
        .on('error', reject);
    });

    if (fields(await json(response)).called === true) end();
  }

  // While the server is away, the time runs out instead.
  listen().catch(() => {});

  signal.addEventListener('abort', end, { signal: wait.signal });
  await sleep(ms, undefined, { ref: false, signal: wait.signal }).then(end, () => {});
}
