import type { FastifyInstance } from 'fastify';
import type { EventBus } from '../bus/eventBus.ts';
import { readFact } from '../db/facts.ts';
import type { RequestStore } from '../decisions/store.ts';
import { createMetrics } from './metrics.ts';

/** The routes for a load balancer and for Prometheus. */
export function addOpsRoutes(
  app: FastifyInstance,
  base: string,
  { store, bus }: { store: RequestStore; bus: EventBus | undefined },
): void {
  const metrics = createMetrics(store, bus);

  // An outside bus that is down does not count: another server would do no better.
  app.get(`${base}healthz`, { config: { isPublic: true } }, async (_request, reply) => {
    try {
      await readFact(store.deps.database.sql, 'schema');
      return { status: 'ok' };
    } catch {
      return reply.code(503).send({ error: 'The database cannot be read.' });
    }
  });

  app.get(`${base}metrics`, { config: { forAgents: true } }, async (_request, reply) => {
    const text = await metrics.metrics();
    return reply.type(metrics.contentType).send(text);
  });
}
