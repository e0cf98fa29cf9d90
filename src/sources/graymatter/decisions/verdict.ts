import { isHuman } from '../../../decisions/actor.ts';
import { isProduction, violatesPolicy } from '../../../decisions/guardrails.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { DecisionState } from '../../../model/decision.ts';
import { isFinished } from '../../../model/task.ts';
import { CURRENT_SHAPE } from '../decode/current.ts';

import {
  compareSteps,
  hasFlag,
  isApproval,
  isDenial,
  proposalOf,
  type Step,
} from '../tasks/step.ts';

/** What a thread's events say of a request in it. */
export interface RequestStatus {
  state: DecisionState;
  /** The denial or the approval that settled it. The earliest, where there are several. */
  ruling: Step | undefined;
  /** The first sign that the thread went on without waiting. */
  onward: Step | undefined;
}

export function isAsk(step: Step): boolean {
  return step.request?.ask !== undefined;
}

/** Only agents that speak v0.1 can be answered on the bus. */
export function isAnswerable(step: Step): boolean {
  return isAsk(step) && step.shape === CURRENT_SHAPE;
}

/**
 * The request that a thread's card shows. Of several with one timestamp, any may be the newest, so
 * each is shown until it is approved, and then the one that was approved last.
 */
export function newestRequest(steps: Step[], guardrails: Guardrails): Step | undefined {
  const requests = steps.filter(isAnswerable);
  const tied = requests.filter(({ at }) => at === requests.at(-1)?.at);
  if (tied.length < 2) return tied[0];

  const approvedAt = tied.map(
    (request) => approvalsOf(request, steps, guardrails)[0]?.at ?? Infinity,
  );

  return tied[approvedAt.lastIndexOf(Math.max(...approvedAt))];
}

export function deadlineOf(request: Step): number {
  return request.at + (request.request?.ttlMs ?? 0);
}

export function digestIn(request: Step | undefined): string | undefined {
  return request?.request?.ask?.digest;
}

/** The first rule that applies decides. */
export function judge(
  request: Step,
  steps: Step[],
  guardrails: Guardrails,
  now: number,
): RequestStatus {
  const onward = steps.find((step) => movesOn(step) && compareSteps(step, request) > 0);

  const denial = steps.find(isDenial);
  if (denial !== undefined) return { state: 'denied', ruling: denial, onward };

  if (isViolation(request, guardrails)) return { state: 'violation', ruling: undefined, onward };

  const [approval] = approvalsOf(request, steps, guardrails);
  if (approval !== undefined) return { state: 'approved', ruling: approval, onward };

  if (onward !== undefined) return { state: 'proceeded', ruling: undefined, onward };

  return { state: now > deadlineOf(request) ? 'expired' : 'pending', ruling: undefined, onward };
}

function movesOn({ status }: Step): boolean {
  return status !== null && (status === 'started' || status === 'review' || isFinished(status));
}

export function isViolation(request: Step, guardrails: Guardrails): boolean {
  return hasFlag(request, 'secret') || violatesPolicy(proposalOf(request), guardrails);
}

/** The approvals that count for this request, oldest first. */
export function approvalsOf(request: Step, steps: Step[], guardrails: Guardrails): Step[] {
  return steps.filter(
    (step) => isApproval(step) && voidBecause(step, request, steps, guardrails) === null,
  );
}

/** Why an approval does not count for this request, or null if it does. */
export function voidBecause(
  approval: Step,
  request: Step,
  steps: Step[],
  guardrails: Guardrails,
): string | null {
  if (!isHuman(approval.source)) return 'only a person can approve';

  const named = steps.find((step) => step.id === approval.parent && isAnswerable(step));
  if (named === undefined) return 'it names no request in this thread';
  if (digestIn(named) !== digestIn(request)) return 'the request has changed since';
  if (approval.at > deadlineOf(named)) return 'it came after the request had expired';
  if (!isProduction(proposalOf(request), guardrails)) return null;

  if (!approval.answer?.productionAllowed) return 'it does not allow production';

  const { releaseOwners, productionRole } = guardrails;

  if (releaseOwners.length > 0) {
    const { agentId, key } = approval.source;
    return releaseOwners.includes(agentId ?? key) ? null : 'it is not from a release owner';
  }

  return approval.answer.roles?.includes(productionRole) ? null : `it lacks ${productionRole}`;
}
