import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { type HttpError, NOT_FOUND } from './access/httpError.ts';
import { type AccessPolicy, checkAccess, pathOf } from './access/policy.ts';

/** A WebSocket endpoint. It checks access itself, since Fastify's hooks do not see an upgrade. */
export interface SocketRoute {
  /** Below the base path. */
  path: string;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): unknown;
  close(): void | Promise<void>;
}

export function addSocketRoutes(
  app: FastifyInstance,
  policy: AccessPolicy,
  routes: (SocketRoute | undefined)[],
): void {
  app.server.on('upgrade', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    const path = pathOf(request).replace(/\/$/, '');
    const route = routes.find((each) => each && path === policy.base + each.path);

    socket.on('error', () => socket.destroy());

    try {
      if (route) return await route.upgrade(request, socket, head);

      const grant = await checkAccess(request, policy, socket);
      return refuseUpgrade(socket, 'error' in grant ? grant : NOT_FOUND);
    } catch {
      // The database could not say who this is. The client connects again.
      return socket.destroy();
    }
  });

  app.addHook('preClose', async () => {
    for (const route of routes) await route?.close();
  });
}

export function refuseUpgrade(socket: Duplex, { status, error }: HttpError): void {
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];

  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

/** A WebSocket's close codes. */
export const POLICY_VIOLATION = 1008;
export const SERVER_FAULT = 1011;

/** A close frame has room for 123 bytes of text. */
export function closeReason(sentence: string): string {
  return sentence.replace(/[^ -~]/g, '?').slice(0, 123);
}
