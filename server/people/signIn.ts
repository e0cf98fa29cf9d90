import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { cookieFor } from '../access/cookies.ts';
import type { AccessPolicy } from '../access/policy.ts';
import { ApiError } from '../apiError.ts';

/* What signing in with a link and with a passkey share. */

/** For each address. */
export const FAILURE_LIMIT = { max: 10, timeWindow: 60_000 };

/** In this order, since each browser's `User-Agent` also names those that it descends from. */
const BROWSERS = Object.entries({
  Edge: /Edg/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
});

const SYSTEMS = ['iPhone', 'iPad', 'Android', 'Windows', 'Mac', 'Linux'];

type Handler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

/**
 * Wraps a route that strangers may call. Only failures count, and only failures are refused: behind
 * a proxy everyone has one address, and a stranger must not be able to lock the team out.
 */
export function limitFailures(app: FastifyInstance): (handler: Handler) => Handler {
  const count = app.createRateLimit(FAILURE_LIMIT);

  return (handler) => async (request, reply) => {
    try {
      return await handler(request, reply);
    } catch (error) {
      const usage = error instanceof ApiError && error.status < 500 && (await count(request));
      if (!usage || usage.isAllowed || !usage.isExceeded) throw error;

      reply.header('retry-after', usage.ttlInSeconds);
      throw new ApiError(429, `Too many failed attempts. Try again in ${usage.ttlInSeconds} s.`);
    }
  };
}

/** The browser is that person from now on, so it gives up any access key that it had. */
export function setDeviceCookie(reply: FastifyReply, secret: string, policy: AccessPolicy): void {
  reply.header('set-cookie', [
    cookieFor(policy.sessions.cookieName, secret, policy),
    cookieFor(policy.sessions.keyCookieName(reply.request.raw), null, policy),
  ]);
}

/** Such as "Safari on iPhone". It only helps a person to tell their devices apart. */
export function deviceLabel({ headers }: FastifyRequest): string {
  const agent = headers['user-agent'] ?? '';
  const browser = BROWSERS.find(([, mark]) => mark.test(agent));
  const system = SYSTEMS.find((name) => agent.includes(name));

  return [browser?.[0] ?? 'A browser', system].filter(Boolean).join(' on ');
}
