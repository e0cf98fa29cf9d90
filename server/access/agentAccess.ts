import type { IncomingHttpHeaders } from 'node:http';
import { fastifyRateLimit } from '@fastify/rate-limit';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { TOKEN_PREFIX } from '../../src/protocol/agentToken.ts';
import { type AgentTokens, TOKEN_REFUSED } from '../agents/tokens.ts';
import type { HttpError } from './httpError.ts';
import { checkOrigin, type Site } from './origin.ts';

/** For each token. A busy agent makes a few calls a second. */
export const RATE_LIMIT = { max: 3000, timeWindow: 10_000 };

export const BAD_TOKEN: HttpError = { status: 401, error: TOKEN_REFUSED };

const NOT_FOR_AGENTS: HttpError = { status: 403, error: 'An agent token cannot use this route.' };

export function bearerOf({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1];
}

/** Any other bearer token is a person's, and meant for a backend or a reverse proxy. */
export function hasAgentToken(headers: IncomingHttpHeaders): boolean {
  return bearerOf(headers)?.startsWith(TOKEN_PREFIX) ?? false;
}

type Admit = (request: FastifyRequest, reply: FastifyReply) => Promise<HttpError | undefined>;

/** The check for a call with an agent token. It sets the caller, or says why the call is refused. */
export async function agentAdmission(
  app: FastifyInstance,
  site: Site,
  tokens: AgentTokens,
): Promise<Admit> {
  await app.register(fastifyRateLimit, { global: false });
  const count = app.createRateLimit({ ...RATE_LIMIT, keyGenerator: ({ caller }) => caller.name });

  return async (request, reply) => {
    const refusal = checkOrigin(request.headers, site);
    if (refusal) return refusal;

    const agent = await tokens.find(bearerOf(request.headers) ?? '');
    if (agent === undefined) return BAD_TOKEN;
    if (!request.routeOptions.config.forAgents) return NOT_FOR_AGENTS;

    request.caller = agent;
    const usage = await count(request);

    if (!usage.isAllowed && usage.isExceeded) {
      reply.header('retry-after', usage.ttlInSeconds);

      return {
        status: 429,
        error: `A token may make ${RATE_LIMIT.max} calls in ${RATE_LIMIT.timeWindow / 1000} seconds. Try again in ${usage.ttlInSeconds} s.`,
      };
    }

    if (!reply.raw.closed) {
      const stopWatching = tokens.whenRemoved(agent, () => reply.raw.destroy());
      reply.raw.once('close', stopWatching);
    }

    return undefined;
  };
}
