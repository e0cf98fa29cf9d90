import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { encodeFrame } from '../../src/protocol/stomp.ts';
import { type HttpError, NOT_FOUND, READ_ONLY } from '../access/httpError.ts';
import type { Access } from '../access/keys.ts';
import { type AccessPolicy, admit, pathOf, queryWithoutKey } from '../access/policy.ts';
import { type Bus, type Dialled, MAX_MESSAGE_BYTES } from './bus.ts';
import { onlyListens } from './listenOnly.ts';

const STOMP_PROTOCOLS = ['v12.stomp', 'v11.stomp', 'v10.stomp'];

/** Past this much unsent data we stop reading the other side, so a slow page costs us no memory. */
const HIGH_WATER_BYTES = 1024 * 1024;

const POLICY_VIOLATION = 1008;
const SERVER_FAULT = 1011;
const MAX_CLOSE_REASON_BYTES = 123;

/** Takes every WebSocket upgrade, and joins those that the door admits to the bus. */
export function proxyStomp(app: FastifyInstance, door: AccessPolicy, bus: Bus | undefined): void {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: (offered) => STOMP_PROTOCOLS.find((name) => offered.has(name)) ?? false,
  });

  const arriving = new Set<Duplex>();

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());

    const admission = admit(request, door);
    if ('error' in admission) return turnAway(socket, admission);

    const path = pathOf(request).replace(/\/$/, '');
    if (!bus || path !== `${door.base}proxy/${bus.path}`) return turnAway(socket, NOT_FOUND);

    const offered = request.headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? [];
    const protocols = STOMP_PROTOCOLS.filter((name) => offered.includes(name));

    arriving.add(socket);
    const dialled = await bus.dial(protocols, queryWithoutKey(request));
    arriving.delete(socket);

    // The page may have left during the dial, or its handshake may yet prove malformed.
    let isJoined = false;

    sockets.handleUpgrade(request, socket, head, (page) => {
      isJoined = true;
      join(page, dialled, admission.access);
    });

    if (!isJoined && dialled.outcome === 'open') dialled.socket.terminate();
  }

  app.server.on('upgrade', upgrade);

  app.addHook('preClose', async () => {
    for (const socket of arriving) socket.destroy();
    for (const page of sockets.clients) page.terminate();
  });
}

function turnAway(socket: Duplex, { status, error }: HttpError): void {
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];

  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

/** A browser hides why a handshake failed, so the page is let in and then told. */
function join(page: WebSocket, dialled: Dialled, access: Access): void {
  page.on('error', () => page.terminate());

  if (dialled.outcome === 'unreachable') {
    page.close(
      SERVER_FAULT,
      dialled.reason.replace(/[^ -~]/g, '?').slice(0, MAX_CLOSE_REASON_BYTES),
    );
    return;
  }

  if (dialled.outcome === 'refused') {
    endWithError(page, `${dialled.status} ${STATUS_CODES[dialled.status]}`);
    return;
  }

  const { socket: bus } = dialled;

  bus.on('message', (data: Buffer, isBinary) => pass(bus, page, data, isBinary));

  page.on('message', (data: Buffer, isBinary) => {
    if (access === 'full' || onlyListens(data.toString())) pass(page, bus, data, isBinary);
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
