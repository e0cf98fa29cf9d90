import type { FastifyInstance } from 'fastify';
import { SECURITY_HEADERS } from './headers.ts';
import { NOT_FOUND, refuse } from './httpError.ts';
import type { Access } from './keys.ts';
import { checkInitiator } from './origin.ts';
import { type AccessPolicy, checkAccess, pathOf, queryWithoutKey } from './policy.ts';

declare module 'fastify' {
  interface FastifyRequest {
    access: Access;
  }

  interface FastifyContextConfig {
    /** Marks the routes that a link on another site may lead to. */
    isPage?: boolean;
  }
}

/** Checks access to every HTTP route, known or not. */
export function guardRequests(app: FastifyInstance, policy: AccessPolicy): void {
  app.decorateRequest('access', 'read-only');
  app.setNotFoundHandler((_request, reply) => refuse(reply, NOT_FOUND));

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS).header('cache-control', 'no-store');

    const { isPage } = request.routeOptions.config;
    const grant = (!isPage && checkInitiator(request.headers)) || checkAccess(request.raw, policy);
    if ('error' in grant) return refuse(reply, grant);

    request.access = grant.access;
    if (!grant.cookie) return undefined;

    reply.header('set-cookie', grant.cookie);
    if (!isPage) return undefined;

    // The key leaves the address bar, so that a link copied from there does not give it away.
    const query = queryWithoutKey(request.raw);
    // Two slashes at the start would name another host.
    const path = pathOf(request.raw).replace(/^[/\\]+/, '/');
    return reply.redirect(query.size > 0 ? `${path}?${query}` : path);
  });
}
