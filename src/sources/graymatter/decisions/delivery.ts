import type { Delivery, DeliveryState } from '../../../model/decision.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import type { AnswerRecord } from '../input.ts';
import { isDenial, type Step, stepOf } from '../tasks/step.ts';
import { isWork } from './alarm.ts';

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

/**
 * A server need not repeat our answer to us. A reply that names it is as good a proof that it was
 * on the bus, so it then counts among the thread's events.
 */
export function withOwnAnswer(steps: Step[], attempt: AnswerRecord | undefined): Step[] {
  if (attempt?.event === undefined) return steps;

  const { answerId } = attempt;
  const reply = steps.findIndex((step) => step.parent === answerId);
  if (reply === -1 || steps.some((step) => step.id === answerId)) return steps;

  return steps.toSpliced(reply, 0, stepOf(attempt.event, attempt.at));
}

interface Evidence {
  steps: Step[];
  ruling: Step | undefined;
  /** Why our approval, though it is on the bus, does not count. */
  voidBecause: string | null;
  now: number;
}

/** What the bus shows of our answer: written, repeated, acknowledged, carried out. */
export function busDelivery(attempt: AnswerRecord, evidence: Evidence): Tracked {
  const { steps, ruling, voidBecause, now } = evidence;
  const { answerId, choice } = attempt;

  if (ruling !== undefined && ruling.id !== answerId) {
    const verb = isDenial(ruling) ? 'denial' : 'approval';
    const name = ruling.source.name ?? ruling.source.key;

    return settled(attempt, 'superseded', `The ${verb} claimed by ${name} stands instead.`);
  }

  if (!steps.some((step) => step.id === answerId)) {
    return attempt.stage === 'refused'
      ? settled(attempt, 'refused', attempt.detail)
      : awaited(attempt, 'sending', 'The bus has not repeated it, and no agent has replied.', now);
  }

  if (voidBecause !== null)
    return settled(attempt, 'refused', `It does not count: ${voidBecause}.`);

  const sentAt = steps.find((step) => step.id === answerId)?.at ?? attempt.at;
  const replies = steps.filter((step) => step.parent === answerId || step.at >= sentAt);
  const signed = replies.filter((step) => step.parent === answerId && step.status !== null);
  const done = choice === 'approve' ? 'completed' : 'canceled';

  if (replies.some((step) => step.status === done && step.answer === undefined)) {
    return settled(attempt, 'completed');
  }

  const failure = replies.findLast((step) => step.status === 'failed');

  if (failure !== undefined && choice === 'approve') {
    return settled(attempt, 'accepted', `The work failed: ${failure.note ?? 'no reason given'}`);
  }

  if (choice === 'approve' && replies.some(isWork)) return settled(attempt, 'accepted');

  const last = signed.findLast((step) => !isWork(step));
  if (last?.type === 'command.nack') return settled(attempt, 'refused', last.note);
  if (last !== undefined) return settled(attempt, 'accepted');

  // A denial asks for no acknowledgement, so silence after one means nothing.
  return choice === 'deny'
    ? settled(attempt, 'sent')
    : awaited(attempt, 'sent', 'It is on the bus, but no agent has acknowledged it.', now);
}
