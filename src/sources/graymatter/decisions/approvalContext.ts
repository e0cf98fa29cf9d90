import { firstBroken } from '../../../decisions/guardrails.ts';
import type { Choice, Delivery, DeliveryState, RequestCard } from '../../../model/decision.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import type { AnswerRecord } from '../input.ts';
import type { ApprovalContext } from './approvalCard.ts';

export interface DecisionContext extends ApprovalContext {
  attempt: AnswerRecord | undefined;
  now: number;
}

export function choicesFor({ checks }: Pick<RequestCard, 'checks'>): Choice[] {
  return firstBroken(checks) ? ['deny'] : ['approve', 'deny'];
}

export interface Tracked {
  delivery: Delivery;
  /** When silence would make it unconfirmed. */
  recheckAt?: number;
}

export function settled(attempt: AnswerRecord, state: DeliveryState, detail?: string): Tracked {
  return { delivery: { state, choice: attempt.choice, at: attempt.at, detail: detail ?? null } };
}

/** An answer that still lacks its confirmation. */
export function awaited(
  attempt: AnswerRecord,
  state: DeliveryState,
  lack: string,
  now: number,
): Tracked {
  const recheckAt = ackDeadline(attempt.at);

  return attempt.stage === 'unconfirmed' || now >= recheckAt
    ? settled(attempt, 'unconfirmed', attempt.detail ?? lack)
    : { ...settled(attempt, state), recheckAt };
}
