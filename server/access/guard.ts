import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { AgentTokens } from '../agents/tokens.ts';
import { ApiError } from '../apiError.ts';
import { errorCode } from '../userError.ts';
import { agentAdmission, BAD_TOKEN, bearerOf, hasAgentToken } from './agentAccess.ts';
import type { Caller } from './caller.ts';
import { SECURITY_HEADERS } from './headers.ts';
import { type HttpError, NOT_FOUND, refuse, wantsHtml } from './httpError.ts';
import { checkInitiator, checkOrigin } from './origin.ts';
import { type AccessPolicy, checkAccess, offeredKey, pathOf, queryWithoutKey } from './policy.ts';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }

  interface FastifyContextConfig {
    /** Marks the routes that a link on another site may lead to. */
    isPage?: boolean;
    /** Marks the routes that need no key. */
    isPublic?: boolean;
    /** Marks the routes that our own page needs before anyone has signed in. */
    forStrangers?: boolean;
    /** Marks the routes that an agent token may use. It is refused on all others. */
    forAgents?: boolean;
  }
}

/** Checks access to every HTTP route, known or not. */
export async function guardRequests(
  app: FastifyInstance,
  policy: AccessPolicy,
  tokens: AgentTokens,
): Promise<void> {
  const admitAgent = await agentAdmission(app, policy, tokens);

  app.decorateRequest('caller');
  app.setErrorHandler((error, request, reply) => refuse(reply, explain(error, request)));
  app.setNotFoundHandler((_request, reply) => refuse(reply, NOT_FOUND));

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS).header('cache-control', 'no-store');

    const { isPage, isPublic, forStrangers, forAgents } = request.routeOptions.config;
    if (isPublic) return undefined;

    const foreign = isPage ? undefined : checkInitiator(request.headers);

    if (forStrangers) {
      const refusal = foreign ?? checkOrigin(request.headers, policy);
      return refusal && refuse(reply, refusal);
    }

    if (hasAgentToken(request.headers)) {
      const refusal = await admitAgent(request, reply);
      return refusal && refuse(reply, refusal);
    }

    const grant = foreign ?? (await checkAccess(request.raw, policy, reply.raw));

    if ('error' in grant) {
      // The page holds no data, and shows its sign-in screen at the address that was asked for.
      if (isPage && grant.status === 401 && wantsHtml(request)) return void reply.code(401);

      const meantAToken = forAgents && grant.status === 401 && bearerOf(request.headers);
      return refuse(reply, meantAToken ? BAD_TOKEN : grant);
    }

    request.caller = grant.caller;

    if (grant.cookie) reply.header('set-cookie', grant.cookie);
    if (!isPage || offeredKey(request.raw) === null) return undefined;

    // The key leaves the address bar, so that a link copied from there does not give it away.
    const query = queryWithoutKey(request.raw);
    // Two slashes at the start would name another host.
    const path = pathOf(request.raw).replace(/^[/\\]+/, '/');
    return reply.redirect(query.size > 0 ? `${path}?${query}` : path);
  });
}

function explain(error: unknown, request: FastifyRequest): HttpError {
  if (error instanceof ApiError) return { status: error.status, error: error.message };

  if (errorCode(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    const mebibytes = request.routeOptions.bodyLimit / 2 ** 20;
    return { status: 413, error: `The body is too large. The limit is ${mebibytes} MiB.` };
  }

  // Fastify's other refusals, such as of a wrong Content-Length.
  if (error instanceof Error && 'statusCode' in error && Number(error.statusCode) < 500) {
    return { status: Number(error.statusCode), error: `${error.message}.` };
  }

  console.error(error);
  return { status: 500, error: 'The server failed. Its terminal has the details.' };
}
