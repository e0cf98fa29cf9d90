import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { fields, parseJson, text } from '../../src/protocol/json.ts';
import { credentialIn } from '../../src/sources/graymatter/link/signIn.ts';
import { asPerson, type Person } from '../access/caller.ts';
import type { EventBus } from '../bus/eventBus.ts';
import { Identities } from '../bus/outside/identities.ts';
import { checkPlainCommand, plainCommandSchema } from '../commands/plainCommand.ts';
import type { StoreDeps } from '../decisions/scope.ts';
import { parseBody } from '../parseInput.ts';
import { type ProxyHooks, type ProxyRequest, pickHeaders } from './http.ts';

const SESSION_COOKIE = /^(?:VALKYR_AUTH|jwtSession)=([^;]+)/;

/** Each request to ValkyrAI carries the page's own sign-in, and never the server's. */
export function graymatterHooks(bus: EventBus, deps: StoreDeps): ProxyHooks {
  const identities = new Identities(deps);

  return {
    async check(request, { path }) {
      if (path !== '/v1/swarm-ops/command') return;

      const command = parseBody(plainCommandSchema, request.body);
      await checkPlainCommand(bus, deps, approverOf(request), command);
    },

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

/** A program that was written for ValkyrAI sends its sign-in in `Authorization`. */
export function approverOf({ caller, headers }: ProxyRequest): Person {
  const person = asPerson(caller, 'approver');
  const bearer = /^bearer .+/i.exec(headers.authorization ?? '')?.[0];

  return { ...person, busAuthorization: person.busAuthorization ?? bearer };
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
