import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { encodeFrame } from '../../src/protocol/stomp.ts';
import { isReadOnly } from '../access/caller.ts';
import { type HttpError, NOT_FOUND, READ_ONLY } from '../access/httpError.ts';
import { type AccessPolicy, checkAccess, pathOf, queryWithoutKey } from '../access/policy.ts';
import { type Bus, type BusConnection, MAX_MESSAGE_BYTES } from './bus.ts';
import { onlyListens } from './listenOnly.ts';

const STOMP_PROTOCOLS = ['v12.stomp', 'v11.stomp', 'v10.stomp'];

/** Past this much unsent data we stop reading the other side, so a slow page costs us no memory. */
const HIGH_WATER_BYTES = 1024 * 1024;

const POLICY_VIOLATION = 1008;
const SERVER_FAULT = 1011;
const MAX_CLOSE_REASON_BYTES = 123;

/** Takes every WebSocket upgrade, and connects those that pass the access check to the bus. */
export function proxyStomp(app: FastifyInstance, policy: AccessPolicy, bus: Bus | undefined): void {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: (offered) => STOMP_PROTOCOLS.find((name) => offered.has(name)) ?? false,
  });

  const connecting = new Set<Duplex>();

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());

    const grant = checkAccess(request, policy);
    if ('error' in grant) return refuseUpgrade(socket, grant);

    const path = pathOf(request).replace(/\/$/, '');
    if (!bus || path !== `${policy.base}proxy/${bus.path}`) return refuseUpgrade(socket, NOT_FOUND);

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

  app.server.on('upgrade', upgrade);

  app.addHook('preClose', async () => {
    for (const socket of connecting) socket.destroy();
    for (const page of sockets.clients) page.terminate();
  });
}

function refuseUpgrade(socket: Duplex, { status, error }: HttpError): void {
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];

  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

/** A browser hides why a handshake failed, so we accept the socket and then send the reason. */
function join(page: WebSocket, connection: BusConnection, listensOnly: boolean): void {
  page.on('error', () => page.terminate());

  if (connection.outcome === 'unreachable') {
    page.close(
      SERVER_FAULT,
      connection.reason.replace(/[^ -~]/g, '?').slice(0, MAX_CLOSE_REASON_BYTES),
    );
    return;
  }

  if (connection.outcome === 'refused') {
    endWithError(page, `${connection.status} ${STATUS_CODES[connection.status]}`);
    return;
  }

  const { socket: bus } = connection;

  bus.on('message', (data: Buffer, isBinary) => pass(bus, page, data, isBinary));

  page.on('message', (data: Buffer, isBinary) => {
    if (!listensOnly || onlyListens(data.toString())) pass(page, bus, data, isBinary);
    else endWithError(page, READ_ONLY.error);
  });

  // Closing, unlike terminating, first sends what is queued, such as an answer or an ERROR frame.
  page.once('close', () => bus.close());
  bus.once('close', () => page.close(SERVER_FAULT, 'The bus closed the connection.'));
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
