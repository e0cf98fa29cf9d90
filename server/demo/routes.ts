import type { FastifyInstance } from 'fastify';
import type { Config } from '../../src/model/config.ts';
import { hasAgentToken } from '../access/agentAccess.ts';
import { pathOf, queryWithoutKey } from '../access/policy.ts';
import { refuseUpgrade, type SocketRoute } from '../socketRoutes.ts';
import type { FirstRun } from './firstRun.ts';

/** What shows the swarm or acts on it. People, tokens, keys and the page itself are always real. */
const SWARM_ROUTES =
  /^(?:config\.json|proxy|v1\/(?:requests|request-updates|events|activity|commands|Agent|swarm|swarm-ops|sessions|deploys|trends|readers|standing-approvals))(?:\/|$)/;

/** The demo's pages ask for its log by name, so that they are never given the real one. */
export const DEMO_LOG = 'swarm?demo';

/** Add it before the guard. The demo's server checks access itself, by the same policy. */
export function passPeopleToDemo(app: FastifyInstance, base: string, firstRun: FirstRun): void {
  app.addHook('onRequest', async ({ raw, headers }, reply) => {
    if (!firstRun.isPlaying || hasAgentToken(headers)) return;
    if (!SWARM_ROUTES.test(pathOf(raw).slice(base.length))) return;

    reply.hijack();
    firstRun.passRequest(raw, reply.raw);
  });
}

export function withDemoLog(swarm: SocketRoute, firstRun: FirstRun, config: Config): SocketRoute {
  return {
    ...swarm,

    upgrade(request, socket, head) {
      if (config.demo || !queryWithoutKey(request).has('demo')) {
        return swarm.upgrade(request, socket, head);
      }

      return firstRun.isPlaying
        ? firstRun.passUpgrade(request, socket, head)
        : refuseUpgrade(socket, { status: 410, error: 'The demo has ended.' });
    },
  };
}
