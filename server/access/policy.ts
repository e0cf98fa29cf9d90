import type { IncomingMessage } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';
import { BUS_AUTHORIZATION } from '../../src/decisions/api.ts';
import type { Caller } from './caller.ts';
import type { HttpError } from './httpError.ts';
import { type Access, type AccessKeys, accessFor } from './keys.ts';
import { checkOrigin, type Site } from './origin.ts';

export interface AccessPolicy extends Site {
  base: string;
  readOnly: boolean;
  /** Absent where no key is asked for. */
  keys: AccessKeys | undefined;
}

export interface Grant {
  caller: Caller;
  /** The `Set-Cookie` value that stands in for a key that came in the URL. */
  cookie?: string;
}

/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

const NO_KEY: HttpError = {
  status: 401,
  error:
    'This console needs its access key. Open the link that swarmdeck printed when it started: it ends in ?key=',
};

/** The one check that every request passes, over HTTP and WebSocket alike. */
export function checkAccess(request: IncomingMessage, policy: AccessPolicy): Grant | HttpError {
  const refusal = checkOrigin(request.headers, policy);
  if (refusal) return refusal;

  const { keys } = policy;
  const holder = (access: Access): Caller => keyHolder(access, request, policy);
  if (!keys) return { caller: holder('full') };

  const offered = queryOf(request).get('key');
  if (offered !== null) {
    const access = accessFor(offered, keys);
    return access
      ? { caller: holder(access), cookie: cookieFor(offered, request, policy) }
      : NO_KEY;
  }

  const access = keysInCookies(request)
    .map((key) => accessFor(key, keys))
    .find(Boolean);

  return access ? { caller: holder(access) } : NO_KEY;
}

/** Whoever holds the full key is the person `owner`. */
function keyHolder(access: Access, { headers }: IncomingMessage, policy: AccessPolicy): Caller {
  return {
    kind: 'person',
    name: access === 'full' ? 'owner' : 'viewer',
    role: access === 'full' && !policy.readOnly ? 'admin' : 'viewer',
    busAuthorization: headers[BUS_AUTHORIZATION]?.toString(),
  };
}

export function pathOf(request: IncomingMessage): string {
  return request.url?.split('?', 1)[0] ?? '';
}

/** The query, which may then be passed on to a backend or put in the address bar. */
export function queryWithoutKey(request: IncomingMessage): URLSearchParams {
  const query = queryOf(request);
  query.delete('key');
  return query;
}

function queryOf(request: IncomingMessage): URLSearchParams {
  return new URLSearchParams(request.url?.slice(pathOf(request).length));
}

/** Cookies ignore ports, so the name keeps two consoles on one host apart. */
function cookieName(request: IncomingMessage): string {
  return `swarmdeck-${request.socket.localPort}`;
}

/** A browser sends one cookie of this name for each path that has set it. */
function keysInCookies(request: IncomingMessage): string[] {
  const name = cookieName(request);

  // Given the whole header, the parser would keep only the first of them.
  return (request.headers.cookie ?? '')
    .split(';')
    .flatMap((pair) => fastifyCookie.parse(pair)[name] ?? []);
}

function cookieFor(key: string, request: IncomingMessage, policy: AccessPolicy): string {
  const attributes = [
    `${cookieName(request)}=${key}`,
    `Path=${policy.base}`,
    `Max-Age=${COOKIE_SECONDS}`,
    'HttpOnly',
    // Strict would turn away a link to a decision that is followed from chat or mail.
    'SameSite=Lax',
  ];

  if (policy.publicUrl?.startsWith('https:')) attributes.push('Secure');
  return attributes.join('; ');
}
