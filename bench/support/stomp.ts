import { WebSocket } from 'ws';
import type { Header } from '../../src/protocol/stomp.ts';
import { StompClient } from '../../src/protocol/stompClient.ts';

export interface Broker {
  url: string;
  signIn: Header[];
}

export interface Connection {
  /** Each resolves with the broker's receipt, and rejects if the connection ends first. */
  subscribe(destination: string, headers?: Header[]): Promise<void>;
  send(destination: string, body: string): Promise<void>;
  close(): void;
}

let receipts = 0;

export function builtInBus({ url, token }: { url: string; token: string }): Broker {
  return { url: `${url}swarm`, signIn: [['passcode', token]] };
}

/** The one client that every broker is measured with. */
export function connect({ url, signIn }: Broker, onMessage = (): void => {}): Promise<Connection> {
  return new Promise((resolve, reject) => {
    let ending = 'It was closed.';

    async function request(command: string, headers: Header[], body?: string): Promise<void> {
      if (!(await client.request(String(++receipts), command, headers, body))) {
        throw new Error(`${command} got no receipt: ${ending}`);
      }
    }

    const client = new StompClient(new WebSocket(url, 'v12.stomp'), signIn, {
      message: onMessage,

      connected: () =>
        resolve({
          subscribe: (destination, headers = []) =>
            request('SUBSCRIBE', [
              ['id', `s${receipts}`],
              ['destination', destination],
              ...headers,
            ]),
          send: (destination, body) =>
            request(
              'SEND',
              [
                ['destination', destination],
                ['persistent', 'true'],
              ],
              body,
            ),
          close: () => client.close(),
        }),

      ended(how) {
        ending = JSON.stringify(how);
        reject(new Error(`The connection ended: ${ending}`));
      },
    });
  });
}

/** Works through the items with at most `lanes` of them unfinished at any time. */
export async function inLanes<Item>(
  items: Item[],
  lanes: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();

  await Promise.all(
    Array.from({ length: lanes }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}
