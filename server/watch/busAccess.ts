import type { WebSocket } from 'ws';
import type { HandoverRequest } from '../../src/model/watch.ts';
import { encodeFrame, type Header, StompDecoder } from '../../src/protocol/stomp.ts';
import type { HttpError } from '../access/httpError.ts';
import { type Bus, MAX_MESSAGE_BYTES } from '../proxy/bus.ts';

const ANSWER_TIMEOUT_MS = 5000;

/** Requests travel here, and a ValkyrAI server keeps it for operators. */
const SUBSCRIPTION: Header[] = [
  ['id', '0'],
  ['destination', '/topic/agent-commands'],
];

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
  const headers: Header[] = [
    ['accept-version', '1.2'],
    ['heart-beat', '0,0'],
  ];
  if (token) headers.push(['Authorization', `Bearer ${token}`]);
  if (login) headers.push(['login', login], ['passcode', passcode ?? '']);

  if (headers.some(([, value]) => /[\r\n\0]/.test(value))) return REFUSED;

  const query = new URLSearchParams(tokenInQuery && token ? { token } : {});
  const connection = await bus.connect(['v12.stomp'], query);

  if (connection.outcome === 'refused') return REFUSED;
  if (connection.outcome === 'unreachable') return { status: 502, error: connection.reason };

  try {
    return await converse(connection.socket, headers);
  } finally {
    connection.socket.terminate();
  }
}

function converse(socket: WebSocket, connectHeaders: Header[]): Promise<HttpError | undefined> {
  const decoder = new StompDecoder(MAX_MESSAGE_BYTES);
  const send = (command: string, headers: Header[]): void =>
    socket.send(encodeFrame({ command, headers }), { binary: false });

  return new Promise((resolve) => {
    let isConnected = false;

    socket.on('message', (data: Buffer) => {
      for (const frame of decoder.push(data)) {
        const command = 'error' in frame ? 'ERROR' : frame.command;

        if (command === 'ERROR') resolve(REFUSED);
        if (command === 'RECEIPT' && isConnected) resolve(undefined);

        if (command === 'CONNECTED') {
          isConnected = true;
          send('SUBSCRIBE', SUBSCRIPTION);
          // Every broker gives a receipt for this. An ERROR for the SUBSCRIBE comes first.
          send('DISCONNECT', [['receipt', '0']]);
        }
      }
    });

    // A broker may hang up on a DISCONNECT, or ignore it, where it ought to send the receipt.
    const settle = (): void => resolve(isConnected ? undefined : SILENT);
    socket.once('close', settle);
    setTimeout(settle, ANSWER_TIMEOUT_MS).unref();

    send('CONNECT', connectHeaders);
  });
}
