import { WebSocket } from 'ws';
import { MAX_SOCKET_MESSAGE_BYTES } from '../../src/protocol/stomp.ts';
import { urlBelow } from '../address.ts';
import { errorMessage } from '../userError.ts';

export type BusConnection =
  | { outcome: 'open'; socket: WebSocket }
  | { outcome: 'refused'; status: number }
  | { outcome: 'unreachable'; reason: string };

/** A STOMP endpoint: one ValkyrAI server, or the nodes of a broker cluster. */
export interface Bus {
  /** Its path below `proxy/`. */
  path: string;
  /** Its first node, without the query. It is for messages: `connect` chooses the node. */
  address: URL;
  connect(protocols: string[], query?: URLSearchParams): Promise<BusConnection>;
}

/** A node that accepts the connection and then stays silent this long counts as unreachable. */
const HANDSHAKE_TIMEOUT_MS = 4000;

export function graymatterBus(url: string): Bus {
  const endpoint = urlBelow(url, '/swarm').href.replace(/^http/, 'ws');
  return createBus('graymatter/swarm', [endpoint], '--graymatter');
}

export function brokerBus(nodes: string[]): Bus {
  return createBus('broker', nodes, '--broker');
}

/** Stays with the node that last answered, and goes round the others when it no longer does. */
function createBus(path: string, nodes: string[], flag: string): Bus {
  let preferred = 0;

  async function connect(protocols: string[], query?: URLSearchParams): Promise<BusConnection> {
    let cause = '';

    for (const node of [...nodes.slice(preferred), ...nodes.slice(0, preferred)]) {
      const url = new URL(node);
      for (const [name, value] of query ?? []) url.searchParams.append(name, value);

      try {
        const connection = await openEither(url, protocols);
        preferred = nodes.indexOf(node);
        return connection;
      } catch (error) {
        cause = errorMessage(error);
      }
    }

    const reason = `Cannot reach the bus at the ${flag} address (${cause}).`;
    return { outcome: 'unreachable', reason };
  }

  return { path, address: new URL(nodes[0]?.replace(/\?.*/, '') ?? ''), connect };
}

class NotASocket extends Error {}

/** Spring's SockJS endpoints answer with plain HTTP, and have their WebSocket one step below. */
async function openEither(url: URL, protocols: string[]): Promise<BusConnection> {
  try {
    return await open(url, protocols);
  } catch (error) {
    if (!(error instanceof NotASocket)) throw error;

    const below = new URL(url);
    below.pathname = url.pathname.replace(/\/?$/, '/websocket');

    const connection = await open(below, protocols).catch(() => undefined);
    if (connection?.outcome === 'open') return connection;

    throw error;
  }
}

function open(url: URL, protocols: string[]): Promise<BusConnection> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, protocols, {
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      maxPayload: MAX_SOCKET_MESSAGE_BYTES,
      skipUTF8Validation: true,
      perMessageDeflate: false,
    });

    socket.on('error', reject);
    socket.once('open', () => resolve({ outcome: 'open', socket }));

    socket.once('unexpected-response', (_request, { statusCode: status }) => {
      if (status === 401 || status === 403) resolve({ outcome: 'refused', status });
      else reject(new NotASocket(`HTTP ${status} in place of a WebSocket`));

      socket.terminate();
    });
  });
}
