import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { fields, parseJson, text } from '../../src/protocol/json.ts';
import { credentialIn } from '../../src/sources/graymatter/link/signIn.ts';
import type { Identities } from '../bus/outside/identities.ts';
import { type ProxyHooks, pickHeaders } from './http.ts';

const SESSION_COOKIE = /^(?:VALKYR_AUTH|jwtSession)=([^;]+)/;

/** Each request to ValkyrAI carries the page's own sign-in, and never the server's. */
export function graymatterHooks(identities: Identities): ProxyHooks {
  return {
    target: async ({ headers }) => {
      // Any other scheme is meant for a reverse proxy in front of us.
      const isBearer = /^bearer /i.test(headers.authorization ?? '');
      const names = isBearer ? ['authorization', 'x-tenant-id'] : ['x-tenant-id'];
      return { headers: pickHeaders(headers, names) };
    },

    responseHeaders: signInHeaders,

    inspect: {
      path: '/v1/auth/login',

      async reply(response, body, request) {
        const given = Object.entries(signInHeaders(response));
        const headers = new Headers(
          given.map(([name, value]): [string, string] => [name, String(value)]),
        );
        const typedName = text(fields(parseJson(String(request.body))).username) ?? '';
        const credential = credentialIn(fields(parseJson(body)), headers, typedName);

        // With a full disk people can still sign in and read.
        if (credential) await identities.remember(credential).catch(() => {});
      },
    },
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
