import { randomBytes } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { queryOf } from '../../support/backend.ts';
import { bareError } from '../errors.ts';

const HEALTH_ROUTE = '/v1/health';

export interface Access {
  version: string;
  /** Daemon 0.5 has none, and ignores one that it is sent. */
  token: string | undefined;
  requireToken: boolean;
}

export function newToken(): string {
  return randomBytes(32).toString('hex');
}

export function accessRoutes(app: FastifyInstance, access: Access): void {
  app.addHook('preHandler', async (request) => {
    if (access.token === undefined || request.routeOptions.url === HEALTH_ROUTE) return;

    const { authorization } = request.headers;
    const given = authorization?.replace(/^Bearer\s+/i, '') ?? queryOf(request).get('token');

    // A wrong token is refused even where none is needed.
    if (given && given !== access.token) throw bareError(401, 'unauthorized: wrong daemon token');
    if (!given && access.requireToken) {
      const remedy = 'send the daemon token (~/.swarm/token) as Authorization: Bearer';
      throw bareError(401, `unauthorized: ${remedy}`);
    }
  });

  app.get(HEALTH_ROUTE, async () => {
    const { version, token, requireToken } = access;
    if (token === undefined) return { ok: true, version };

    const auth = requireToken ? 'required' : 'loopback-optional';
    return { ok: true, version, disk: version, hooksInstalled: true, schema: 1, auth };
  });
}
