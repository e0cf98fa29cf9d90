import * as http from 'node:http';
import * as https from 'node:https';
import { pipeline, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { clip } from '../../src/protocol/json.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import type { ProxiedApi, Route } from '../../src/sources/kit/server.ts';
import { asPerson } from '../access/caller.ts';
import { SECURITY_HEADERS } from '../access/headers.ts';
import { NOT_FOUND, refuse } from '../access/httpError.ts';
import { queryWithoutKey } from '../access/policy.ts';
import { urlBelow } from '../address.ts';
import { errorMessage } from '../userError.ts';

/** What the server adds to an API that a source declares. */
export interface ProxyHooks {
  /** The credentials that go with this request, and the address if it has changed. */
  target?(request: FastifyRequest): Promise<{ url?: string; headers: http.OutgoingHttpHeaders }>;
  responseHeaders?(response: http.IncomingMessage): http.OutgoingHttpHeaders;
  /** Is shown the whole of one route's successful reply, before the page is. */
  inspect?: {
    path: string;
    reply(response: http.IncomingMessage, body: string, request: ProxyRequest): Promise<void>;
  };
  /** Throws if this request may not be forwarded. */
  check?(request: ProxyRequest, route: Route): Promise<void>;
  /** Takes the routes that answer a request. They are never forwarded, since the policy applies. */
  answer?(request: ProxyRequest, route: Route): Promise<object>;
}

interface HttpBackend extends ProxiedApi, ProxyHooks {
  /** Records who is about to change something. If that fails, nothing is sent. */
  audit(by: string, details: object): Promise<void>;
}

const ROLE_FOR = {
  read: 'viewer',
  write: 'approver',
  answer: 'approver',
  control: 'admin',
} as const satisfies Record<Route['effect'], string>;

/** A backend may take some seconds to stop a run or merge a branch, but not this long. */
const RESPONSE_TIMEOUT_MS = 60_000;

/** Enough to say which run, claim or pull request was meant. */
const MAX_AUDITED_BODY = 2000;

/** Only these headers are forwarded, so cookies, `Origin` and `Host` never are. */
const REQUEST_HEADERS = ['accept', 'accept-encoding', 'content-type', 'if-none-match'];
const RESPONSE_HEADERS = ['content-encoding', 'content-length', 'content-type', 'etag'];

export type ProxyRequest = FastifyRequest<{
  Params: Record<string, string>;
  Body: Buffer | undefined;
}>;

export function proxyHttp(app: FastifyInstance, prefix: string, backend: HttpBackend): void {
  for (const route of backend.routes) {
    app.route({
      method: route.method,
      url: prefix + route.path,
      exposeHeadRoute: false,
      handler: (request: ProxyRequest, reply) => forward(request, reply, route, backend),
    });
  }
}

export function pickHeaders(
  headers: http.IncomingHttpHeaders,
  names: string[],
): http.OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)));
}

async function forward(
  request: ProxyRequest,
  reply: FastifyReply,
  route: Route,
  backend: HttpBackend,
): Promise<FastifyReply> {
  const isReadOnly = asPerson(request.caller, ROLE_FOR[route.effect]).role === 'viewer';

  const path = fillPath(route, request.params);
  if (!path) return refuse(reply, NOT_FOUND);

  if (route.effect === 'answer') {
    return backend.answer
      ? reply.send(await backend.answer(request, route))
      : refuse(reply, NOT_FOUND);
  }

  await backend.check?.(request, route);

  if (route.effect !== 'read') {
    const body = clip(maskText(String(request.body ?? '')), MAX_AUDITED_BODY);
    await backend.audit(request.caller.name, { method: route.method, path, body });
  }

  const query = queryWithoutKey(request.raw);
  if (isReadOnly) for (const name of backend.writingParameters ?? []) query.delete(name);

  const target = { url: backend.url, ...(await backend.target?.(request)) };
  const url = urlBelow(target.url, path);
  url.search = query.toString();

  // A write runs to its end even if the page goes away, since half of one may do harm.
  const pageLeft = new AbortController();
  if (route.effect === 'read') reply.raw.once('close', () => pageLeft.abort());

  const headers = { ...pickHeaders(request.headers, REQUEST_HEADERS), ...target.headers };
  const inspect = backend.inspect?.path === route.path ? backend.inspect : undefined;
  if (inspect) delete headers['accept-encoding'];

  const options = { method: route.method, headers, signal: pageLeft.signal };
  const response = await send(url, options, request.body).catch(errorMessage);

  if (typeof response === 'string') {
    return refuse(reply, { status: 502, error: backend.unreachable(target.url, response) });
  }

  const body = inspect && response.statusCode === 200 ? await buffer(response) : undefined;
  if (body) await inspect?.reply(response, String(body), request);

  reply.hijack();
  relay(response, body ? Readable.from(body) : response, reply.raw, backend);
  return reply;
}

/**
 * Writes the path afresh from the listed pattern, so the backend cannot read it as another route.
 * Undefined if a parameter is empty or could leave the path, as `..`, `..;` and `a/../b` do on some servers.
 */
function fillPath(route: Route, params: Record<string, string>): string | undefined {
  const leavesPath = (value: string): boolean =>
    value === '' || value.split(/[/\\;]/).some((part) => part === '.' || part === '..');

  if (Object.values(params).some(leavesPath)) return undefined;

  return route.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
}

/** Sends once. A retry could do a thing twice, so that is left to the person. */
function send(
  url: URL,
  options: http.RequestOptions,
  body: Buffer | undefined,
): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    const headers = body ? { ...options.headers, 'content-length': body.length } : options.headers;
    const { request } = url.protocol === 'https:' ? https : http;

    // A socket of its own: a backend can close a kept-alive one just as a request sets out on it.
    const outgoing = request(url, { ...options, headers, agent: false });

    const timer = setTimeout(() => {
      outgoing.destroy(new Error(`no response in ${RESPONSE_TIMEOUT_MS / 1000} s`));
    }, RESPONSE_TIMEOUT_MS).unref();

    outgoing.once('response', (response) => {
      clearTimeout(timer);
      resolve(response);
    });

    outgoing.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });

    outgoing.end(body);
  });
}

/** Passes each chunk on as it comes, with no idle timeout: an event stream stays open for days. */
function relay(
  response: http.IncomingMessage,
  body: Readable,
  toPage: http.ServerResponse,
  backend: HttpBackend,
): void {
  toPage.writeHead(response.statusCode ?? 502, {
    ...pickHeaders(response.headers, RESPONSE_HEADERS),
    ...backend.responseHeaders?.(response),
    ...SECURITY_HEADERS,
    'cache-control': 'no-store',
    // Asks an nginx in front of us not to hold the stream back.
    'x-accel-buffering': 'no',
  });
  toPage.flushHeaders();

  // If either side closes, so does the other. The page needs no other report of the error.
  pipeline(body, toPage, () => {});
}
