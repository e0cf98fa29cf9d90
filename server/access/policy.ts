import type { IncomingMessage } from 'node:http';
import { BUS_AUTHORIZATION } from '../../src/decisions/api.ts';
import { hasRole } from '../../src/model/people.ts';
import type { Person } from './caller.ts';
import { cookieFor, cookiesNamed } from './cookies.ts';
import type { HttpError } from './httpError.ts';
import { type AccessKeys, accessFor } from './keys.ts';
import { checkOrigin, type Site } from './origin.ts';
import { type Connection, KEY_SESSIONS, type Session, type Sessions } from './sessions.ts';

export interface AccessPolicy extends Site {
  base: string;
  readOnly: boolean;
  /** Absent where no key is asked for. */
  keys: AccessKeys | undefined;
  sessions: Sessions;
}

export interface Grant {
  caller: Person;
  /** The `Set-Cookie` value that stands in for a key that came in the URL. */
  cookie?: string;
}

const NOT_SIGNED_IN: HttpError = {
  status: 401,
  error:
    'You are not signed in. Open your invitation, or the link with the access key that swarmdeck open prints.',
};

/**
 * The one check that every person's request passes, over HTTP and WebSocket alike. `connection` is
 * destroyed if the person is later shut out, or their role changes.
 */
export async function checkAccess(
  request: IncomingMessage,
  policy: AccessPolicy,
  connection: Connection,
): Promise<Grant | HttpError> {
  const refusal = checkOrigin(request.headers, policy);
  if (refusal) return refusal;

  const offered = offeredKey(request);
  const held = await heldSession(request, policy);
  const [brought] = await keySessions(offered === null ? [] : [offered], policy);

  const session = strongest([held, brought]);
  if (session === undefined) return NOT_SIGNED_IN;

  if (policy.keys || session.deviceId) policy.sessions.watch(connection, session);

  const caller: Person = {
    kind: 'person',
    ...session,
    role: policy.readOnly ? 'viewer' : session.role,
    busAuthorization: request.headers[BUS_AUTHORIZATION]?.toString(),
  };

  return session === held
    ? { caller }
    : { caller, cookie: cookieFor(policy.sessions.keyCookieName(request), offered, policy) };
}

/** Who the browser's cookies say that it is. */
async function heldSession(
  request: IncomingMessage,
  policy: AccessPolicy,
): Promise<Session | undefined> {
  const { keys, sessions } = policy;
  const devices = await sessions.ofDevices(cookiesNamed(sessions.cookieName, request));
  if (!keys) return strongest(devices) ?? KEY_SESSIONS.full;

  const byKey = await keySessions(
    cookiesNamed(policy.sessions.keyCookieName(request), request),
    policy,
  );
  return strongest([...devices, ...byKey]);
}

async function keySessions(given: string[], { keys, sessions }: AccessPolicy): Promise<Session[]> {
  const kinds = new Set(given.map((key) => keys && accessFor(key, keys)));
  return (await Promise.all([...kinds].map((kind) => sessions.ofKey(kind)))).flat();
}

/** The first of those with the most rights, so that no link ever demotes a browser. */
function strongest(sessions: (Session | undefined)[]): Session | undefined {
  return sessions.reduce(
    (best, next) => (!next || (best && hasRole(best.role, next.role)) ? best : next),
    undefined,
  );
}

export function pathOf(request: IncomingMessage): string {
  return request.url?.split('?', 1)[0] ?? '';
}

export function offeredKey(request: IncomingMessage): string | null {
  return queryOf(request).get('key');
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
