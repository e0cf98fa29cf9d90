import type { ProofEvidence } from '../../../model/decision.ts';
import { fields } from '../../../protocol/json.ts';
import { bodyOf } from '../decisions/card.ts';
import type { Step } from '../tasks/step.ts';
import type { Outgoing } from './outgoing.ts';

export interface Reply {
  choice: 'approve' | 'deny';
  reason: string;
  production: boolean;
  proof: ProofEvidence | null;
}

/** v0.1 has a verb for no but none for yes. `approved` is this project's own addition. */
export function answerTo(request: Step, timelineId: string, reply: Reply): Outgoing {
  const { target, workspace, capability, security } = bodyOf(request);
  const stream = request.type === 'deploy.requested' ? 'deploy' : 'command';
  const approves = reply.choice === 'approve';

  return {
    type: `swarm.${stream}.${approves ? 'approved' : 'denied'}`,
    correlationId: timelineId,
    parentEventId: request.id,
    target,
    workspace,
    capability,
    requiresAck: approves,
    durability: { mode: 'swarm-audit', grayMatterObjectType: 'SwarmAuditRecord' },
    security: {
      deploymentTarget: fields(security).deploymentTarget,
      productionAllowed: approves && reply.production,
    },
    payload: {
      action: reply.choice,
      data: { reason: reply.reason, proofCheck: reply.proof ?? undefined },
    },
  };
}
