import type { RequestRecord } from '../../../decisions/record.ts';
import type { ProofEvidence } from '../../../model/decision.ts';
import { fields, parseJson } from '../../../protocol/json.ts';
import type { Outgoing } from './outgoing.ts';

export interface Reply {
  choice: 'approve' | 'deny';
  reason: string;
  production: boolean;
  proof: ProofEvidence | null;
}

/** v0.1 has a verb for no but none for yes. `approved` is this project's own addition. */
export function answerTo(request: RequestRecord, reply: Reply): Outgoing {
  const { target, workspace, capability, security } = fields(parseJson(request.envelope ?? '{}'));
  const stream = request.kind === 'deploy' ? 'deploy' : 'command';
  const approves = reply.choice === 'approve';

  return {
    type: `swarm.${stream}.${approves ? 'approved' : 'denied'}`,
    correlationId: request.thread,
    parentEventId: request.copy?.id,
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
