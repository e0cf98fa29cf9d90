import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import Fastify, { type FastifyInstance, type FastifyRequest } from 'fastify';
import type * as v from 'valibot';
import { parseJson, read } from './json.ts';
import { Log } from './log.ts';
import { RouteError } from './refusal.ts';
import { installRouteFaults, pathOf, type RouteControls } from './routeFaults.ts';
import type { StreamControls, StreamFaults } from './streamFaults.ts';

export interface SeenRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: unknown;
}

/** What both stand-ins offer. */
export interface Backend extends RouteControls, StreamControls {
  url: string;
  requests: Log<SeenRequest>;
  /** The process dies: every connection breaks, and so does each new one. */
  stop(): void;
  /** It comes back on the same port, without what it had kept only in memory. */
  start(): void;
  restart(): void;
  /** Ends every route and stream fault. */
  heal(): void;
  close(): Promise<void>;
}

interface BackendPlan {
  /** The backend's own error reply for a status. */
  refuse(status: number): RouteError;
  install(app: FastifyInstance): void;
  streams: StreamFaults;
  onStop(): void;
}

export type ById = { Params: { id: string } };

/** The body as `schema` reads it. A body that does not fit gets the route's own refusal. */
export function bodyOf<Schema extends v.GenericSchema>(
  request: FastifyRequest,
  schema: Schema,
  refusal: RouteError,
): v.InferOutput<Schema> {
  const body = read(schema, request.body);
  if (body === undefined) throw refusal;
  return body;
}

export function queryOf(request: { url: string }): URLSearchParams {
  return new URL(request.url, 'http://localhost').searchParams;
}

export async function startBackend(plan: BackendPlan): Promise<Backend> {
  const app = Fastify({ forceCloseConnections: true });
  const requests = new Log<SeenRequest>();
  const sockets = new Set<Socket>();
  let stopped = false;

  // Bodies are JSON whatever their content type says. One that is not JSON reads as undefined.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_request, text, done) => {
    done(null, parseJson(String(text)));
  });

  // With no idle sockets in a client's pool, the first request after a restart cannot fail by chance.
  app.addHook('onRequest', async (_request, reply) => {
    reply.header('connection', 'close');
  });

  app.addHook('preValidation', async (request) => {
    const { method, headers, body } = request;
    requests.add({ method, path: pathOf(request), query: queryOf(request), headers, body });
  });

  app.setNotFoundHandler(() => {
    throw plan.refuse(404);
  });

  app.setErrorHandler((error, _request, reply) => {
    if (!(error instanceof RouteError)) throw error;
    return reply.code(error.status).send(error.body);
  });

  // A stopped backend keeps its port, or another process could take it before the restart.
  app.server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    if (stopped) socket.destroy();
  });

  const routeFaults = installRouteFaults(app, plan.refuse);
  plan.install(app);
  const url = await app.listen({ port: 0, host: '127.0.0.1' });

  function stop(): void {
    stopped = true;
    plan.streams.controls.cut();
    for (const socket of sockets) socket.destroy();
    plan.onStop();
  }

  function start(): void {
    stopped = false;
  }

  function heal(): void {
    routeFaults.heal();
    plan.streams.heal();
  }

  return {
    ...routeFaults,
    ...plan.streams.controls,
    url,
    requests,
    stop,
    start,
    heal,
    restart() {
      stop();
      start();
    },
    async close() {
      stop();
      heal();
      await app.close();
    },
  };
}
