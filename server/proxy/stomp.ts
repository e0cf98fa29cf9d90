import { isUtf8 } from 'node:buffer';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { encodeFrame, MAX_SOCKET_MESSAGE_BYTES } from '../../src/protocol/stomp.ts';
import { isReadOnly } from '../access/caller.ts';
import { READ_ONLY } from '../access/httpError.ts';
import { type AccessPolicy, checkAccess, queryWithoutKey } from '../access/policy.ts';
import {
  closeReason,
  POLICY_VIOLATION,
  refuseUpgrade,
  SERVER_FAULT,
  type SocketRoute,
} from '../socketRoutes.ts';
import type { Bus, BusConnection } from './bus.ts';
import { onlyListens } from './listenOnly.ts';

const STOMP_PROTOCOLS = ['v12.stomp', 'v11.stomp', 'v10.stomp'];

/** Past this much unsent data we stop reading the other side, so a slow page costs us no memory. */
const HIGH_WATER_BYTES = 1024 * 1024;

/** Connects those who pass the access check to the bus itself. */
export function stompProxy(policy: AccessPolicy, bus: Bus): SocketRoute {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_SOCKET_MESSAGE_BYTES,
    handleProtocols: (offered) => STOMP_PROTOCOLS.find((name) => offered.has(name)) ?? false,
  });

  const connecting = new Set<Duplex>();

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const grant = await checkAccess(request, policy, socket);
    if ('error' in grant) return refuseUpgrade(socket, grant);

    const offered = request.headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? [];
    const protocols = STOMP_PROTOCOLS.filter((name) => offered.includes(name));

    connecting.add(socket);
    const connection = await bus.connect(protocols, queryWithoutKey(request));
    connecting.delete(socket);

    // The page may have left while we connected, or its handshake may yet prove malformed.
    let isJoined = false;

    sockets.handleUpgrade(request, socket, head, (page) => {
      isJoined = true;
      join(page, connection, isReadOnly(grant.caller));
    });

    if (!isJoined && connection.outcome === 'open') connection.socket.terminate();
  }

  return {
    path: `proxy/${bus.path}`,
    upgrade,

    close() {
      for (const socket of connecting) socket.destroy();
      for (const page of sockets.clients) page.terminate();
    },
  };
}

/** A browser hides why a handshake failed, so we accept the socket and then send the reason. */
function join(page: WebSocket, connection: BusConnection, listensOnly: boolean): void {
  page.on('error', () => page.terminate());

  if (connection.outcome === 'unreachable') {
    page.close(SERVER_FAULT, closeReason(connection.reason));
    return;
  }

  if (connection.outcome === 'refused') {
    endWithError(page, `${connection.status} ${STATUS_CODES[connection.status]}`);
    return;
  }

  const { socket: bus } = connection;

  // RabbitMQ sends any body as text, and a browser hangs up on text that is not UTF-8.
  bus.on('message', (data: Buffer, isBinary) => pass(bus, page, data, isBinary || !isUtf8(data)));

  page.on('message', (data: Buffer, isBinary) => {
    if (!listensOnly || onlyListens(data.toString())) pass(page, bus, data, isBinary);
    else endWithError(page, READ_ONLY.error);
  });

  // Closing, unlike terminating, first sends what is queued, such as an answer or an ERROR frame.
  page.once('close', () => bus.close());
  bus.once('close', (_code, reason) =>
    page.close(SERVER_FAULT, closeReason(String(reason) || 'The bus closed the connection.')),
  );
}

function pass(from: WebSocket, to: WebSocket, data: Buffer, binary: boolean): void {
  to.send(data, { binary }, () => {
    if (from.isPaused && (to.bufferedAmount < HIGH_WATER_BYTES || to.readyState !== to.OPEN)) {
      from.resume();
    }
  });

  if (to.bufferedAmount >= HIGH_WATER_BYTES) from.pause();
}

function endWithError(page: WebSocket, message: string): void {
  page.send(encodeFrame({ command: 'ERROR', headers: [['message', message]] }), { binary: false });
  page.close(POLICY_VIOLATION);
}
