import type { FastifyInstance } from 'fastify';
import { asAgent, asPerson } from '../access/caller.ts';
import type { StandingApprovals } from './standingApprovals.ts';

type ById = { Params: { id: string } };

/** A standing approval is granted with a vote. These routes list and end them. */
export function addStandingRoutes(
  app: FastifyInstance,
  base: string,
  standing: StandingApprovals,
): void {
  app.get(`${base}v1/standing-approvals`, async ({ caller }) => {
    asPerson(caller);
    return { items: await standing.list() };
  });

  app.delete<ById>(`${base}v1/standing-approvals/:id`, async ({ caller, params }) => {
    await standing.revoke(params.id, asPerson(caller, 'approver').name);
    return { revoked: true };
  });

  app.delete<ById>(
    `${base}v1/sessions/:id/standing-approvals`,
    { config: { forAgents: true } },
    async ({ caller, params }) => {
      await standing.endSession(params.id, asAgent(caller));
      return { ended: true };
    },
  );
}
