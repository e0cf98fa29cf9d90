import type { WebSocket } from 'ws';
import type { HandoverRequest } from '../../src/model/watch.ts';
import type { HttpError } from '../access/httpError.ts';
import type { Bus } from '../proxy/bus.ts';

const ANSWER_TIMEOUT_MS = 5000;

/** Requests travel here, and a ValkyrAI server keeps it for operators. */
const SUBSCRIBE = 'SUBSCRIBE\nid:0\ndestination:/topic/agent-commands\n\n\0';

/** The one frame that every broker gives a receipt for. An ERROR for the SUBSCRIBE comes first. */
const DISCONNECT = 'DISCONNECT\nreceipt:0\n\n\0';

const REFUSED: HttpError = {
  status: 403,
  error: 'The bus does not let this sign-in read requests, so the server keeps earlier ones back.',
};

const SILENT: HttpError = {
  status: 502,
  error: 'The bus did not say whether it accepts this sign-in.',
};

/** Asks the bus whether it would let this person hear requests. Undefined means that it would. */
export async function checkBusAccess(
  bus: Bus,
  { token, login, passcode }: HandoverRequest,
  tokenInQuery: boolean,
): Promise<HttpError | undefined> {
  const headers = ['accept-version:1.2', 'heart-beat:0,0'];
  if (token) headers.push(`Authorization:Bearer ${token}`);
  if (login) headers.push(`login:${login}`, `passcode:${passcode ?? ''}`);

  if (headers.some((header) => /[\r\n\0]/.test(header))) return REFUSED;

  const query = new URLSearchParams(tokenInQuery && token ? { token } : {});
  const dialled = await bus.dial(['v12.stomp'], query);

  if (dialled.outcome === 'refused') return REFUSED;
  if (dialled.outcome === 'unreachable') return { status: 502, error: dialled.reason };

  try {
    return await converse(dialled.socket, `CONNECT\n${headers.join('\n')}\n\n\0`);
  } finally {
    dialled.socket.terminate();
  }
}

function converse(socket: WebSocket, connect: string): Promise<HttpError | undefined> {
  return new Promise((resolve) => {
    let isConnected = false;

    socket.on('message', (data: Buffer) => {
      for (const frame of data.toString().split('\0')) {
        const [command] = frame.trimStart().split(/\r?\n/, 1);

        if (command === 'ERROR') resolve(REFUSED);
        if (command === 'RECEIPT' && isConnected) resolve(undefined);

        if (command === 'CONNECTED') {
          isConnected = true;
          socket.send(SUBSCRIBE);
          socket.send(DISCONNECT);
        }
      }
    });

    // A broker may hang up on a DISCONNECT, or ignore it, where it ought to send the receipt.
    const settle = (): void => resolve(isConnected ? undefined : SILENT);
    socket.once('close', settle);
    setTimeout(settle, ANSWER_TIMEOUT_MS).unref();

    socket.send(connect);
  });
}
