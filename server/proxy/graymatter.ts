import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { type ProxyHooks, pickHeaders } from './http.ts';

const SESSION_COOKIE = /^(?:VALKYR_AUTH|jwtSession)=([^;]+)/;

/** Each request to ValkyrAI carries the page's own sign-in, and never the server's. */
export const graymatterHooks: ProxyHooks = {
  target: async ({ headers }) => {
    // Any other scheme is meant for a reverse proxy in front of us.
    const isBearer = /^bearer /i.test(headers.authorization ?? '');
    const names = isBearer ? ['authorization', 'x-tenant-id'] : ['x-tenant-id'];
    return { headers: pickHeaders(headers, names) };
  },

  responseHeaders: signInHeaders,
};

/** A sign-in may return its token only as a cookie. The browser must not store that, so it is moved. */
function signInHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  const token = headers['set-cookie']
    ?.map((cookie) => SESSION_COOKIE.exec(cookie)?.[1])
    .find(Boolean);

  return {
    ...(token && { authorization: `Bearer ${token}` }),
    ...pickHeaders(headers, ['authorization', 'valkyr_auth']),
  };
}
