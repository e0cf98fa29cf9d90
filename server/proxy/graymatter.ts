import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { BusConfig } from '../../src/model/config.ts';
import { type HttpBackend, pickHeaders } from './http.ts';
import { graymatterRoutes } from './routes.ts';

const SESSION_COOKIE = /^(?:VALKYR_AUTH|jwtSession)=([^;]+)/;

/** ValkyrAI's REST API. Each request carries the page's own sign-in, and never the server's. */
export function graymatterBackend(url: string, config: BusConfig): HttpBackend {
  return {
    routes: graymatterRoutes(config),

    target: async ({ headers }) => {
      // Any other scheme is meant for a reverse proxy in front of us.
      const isBearer = /^bearer /i.test(headers.authorization ?? '');
      const names = isBearer ? ['authorization', 'x-tenant-id'] : ['x-tenant-id'];
      return { url, headers: pickHeaders(headers, names) };
    },

    unreachable: (_url, cause) =>
      `Cannot reach the GrayMatter server at ${url} (${cause}). Check that it is running, and the --graymatter address.`,

    responseHeaders: signInHeaders,
  };
}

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
