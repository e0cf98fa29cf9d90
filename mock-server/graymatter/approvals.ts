import { createHash, randomUUID } from 'node:crypto';
import { keepNewest } from '../support/bounded.ts';
import { Log } from '../support/log.ts';
import { RELEASE_OWNER } from './accounts.ts';
import { springError } from './errors.ts';
import type { SwarmOps } from './swarmOps.ts';

const MAX_APPROVALS = 200;

/** The workflow that asks. It is never the person who reviews. */
const REQUESTER_ID = 'c4e8a6b2-19d7-4c53-8f02-6b7d3e5a9c18';

export interface Approval {
  id: string;
  status: 'REQUESTED' | 'APPROVED' | 'REJECTED' | 'CANCELLED';
  actionType: string;
  actionDigest: string;
  executionId: string;
  checkpointId: string;
  requestedById: string;
  assignedPrincipalId: string;
  resolvedById?: string;
}

/** The command that a workflow wants to send. */
export interface ApprovalRequest {
  targetInstanceId: string;
  action: string;
  instruction: string;
}

export interface Resolution {
  id: string;
  status: Approval['status'];
  by: string;
  comment?: string;
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function digestOf(request: ApprovalRequest): string {
  return `sha256:${sha256(JSON.stringify(request))}`;
}

/** Workflow executions that are stopped until a person lets them send a command. */
export class Approvals {
  readonly resolutions = new Log<Resolution>();
  readonly #entries = new Map<string, { approval: Approval; request: ApprovalRequest }>();
  readonly #swarmOps: SwarmOps;

  constructor(swarmOps: SwarmOps) {
    this.#swarmOps = swarmOps;
  }

  all(): Approval[] {
    return [...this.#entries.values()].map((entry) => entry.approval);
  }

  open(fields: Partial<ApprovalRequest> = {}): Approval {
    const request = {
      targetInstanceId: 'codex-build-host',
      action: 'production.deploy',
      instruction: 'Deploy release 14',
      ...fields,
    };
    const approval: Approval = {
      id: randomUUID(),
      status: 'REQUESTED',
      actionType: 'agent.tool.calls',
      actionDigest: digestOf(request),
      executionId: randomUUID(),
      checkpointId: randomUUID(),
      requestedById: REQUESTER_ID,
      assignedPrincipalId: RELEASE_OWNER.id,
    };

    this.#entries.set(approval.id, { approval, request });
    keepNewest(this.#entries, MAX_APPROVALS);
    return approval;
  }

  /** Changes what is asked, so that an answer to the earlier text no longer fits. */
  amend(id: string, fields: Partial<ApprovalRequest>): void {
    const { approval, request } = this.#entry(id);
    approval.actionDigest = digestOf(Object.assign(request, fields));
  }

  /** Has no effect on one that is already resolved. */
  cancel(id: string): void {
    const { approval } = this.#entry(id);
    if (approval.status === 'REQUESTED') approval.status = 'CANCELLED';
  }

  review(id: string): object {
    const { approval, request } = this.#entry(id);
    const { targetInstanceId, ...command } = request;
    const message = { ...command, requiresApproval: true };
    const call = { name: 'swarm.dispatch', arguments: { targetInstanceId, message } };

    return { approval, exactPayload: { inputs: { pendingToolCalls: [call] } } };
  }

  resolve(resolution: Resolution, actionDigest: string): Approval {
    const { approval, request } = this.#entry(resolution.id);
    if (approval.status !== 'REQUESTED') {
      throw springError(409, `Approval is already ${approval.status}`);
    }
    if (actionDigest !== approval.actionDigest) {
      throw springError(409, 'Action digest does not match the pending action');
    }

    approval.status = resolution.status;
    approval.resolvedById = resolution.by;

    if (resolution.status === 'APPROVED') {
      this.#swarmOps.dispatch(request.targetInstanceId, request.action, {
        payload: { data: { instruction: request.instruction } },
        requiresApproval: true,
        approvalRef: `gm_approval_${sha256(approval.id + actionDigest)}`,
      });
    }

    this.resolutions.add(resolution);
    return approval;
  }

  #entry(id: string): { approval: Approval; request: ApprovalRequest } {
    const entry = this.#entries.get(id);
    if (!entry) throw springError(404, 'Approval not found');
    return entry;
  }
}
