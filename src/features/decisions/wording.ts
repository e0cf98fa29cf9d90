import {
  type Choice,
  type Decision,
  type DecisionState,
  type Delivery,
  lagOfLateArrival,
} from '../../model/decision.ts';
import { formatAge } from '../../ui/format.ts';
import type { Signal } from '../../ui/Status.tsx';

export interface Wording {
  signal: Signal;
  text: string;
}

export const STATE_WORDS: Record<DecisionState, Wording> = {
  pending: { signal: 'needs-you', text: 'Waiting' },
  approved: { signal: 'done', text: 'Approved' },
  denied: { signal: 'failed', text: 'Denied' },
  revoked: { signal: 'failed', text: 'Revoked' },
  violation: { signal: 'failed', text: 'Violation' },
  proceeded: { signal: 'warning', text: 'Went ahead' },
  expired: { signal: 'off', text: 'Expired' },
  answered: { signal: 'done', text: 'Answered' },
  withdrawn: { signal: 'off', text: 'Withdrawn' },
  terminal: { signal: 'off', text: 'To terminal' },
};

const UNDECIDED: Partial<Record<DecisionState, string>> = {
  violation: 'It broke a guardrail, and nobody decided it.',
  proceeded: 'The work went ahead, and no decision was seen.',
  expired: 'It expired with no decision.',
  withdrawn: 'It was withdrawn with no decision.',
  terminal: 'It went to the agent’s terminal, which does not report the answer.',
};

/** How a request ended that nobody decided, or null if somebody did. */
export function describeUndecided(decision: Decision): string | null {
  const lagMs = lagOfLateArrival(decision);
  if (lagMs === null) return UNDECIDED[decision.state] ?? null;

  return (
    `It had already expired when it arrived, dated ${formatAge(lagMs)} ` +
    'behind this console’s clock. Either the two clocks differ or it was delayed.'
  );
}

const ANSWER_NOUNS: Record<Choice, string> = {
  approve: 'approval',
  deny: 'denial',
  reply: 'reply',
  'hand-back': 'hand-over',
};

/** What became of the answer from this console. It says no more than the backend has. */
export function describeDelivery({ state, choice, detail }: Delivery): Wording {
  const yours = `your ${ANSWER_NOUNS[choice]}`;

  const wordings: Record<Delivery['state'], Wording> = {
    sending: { signal: 'busy', text: `Sending ${yours}.` },
    sent: { signal: 'busy', text: `Sent: ${yours} went out, with no reply so far.` },
    accepted: { signal: 'done', text: `Accepted: ${yours} was taken up.` },
    completed: { signal: 'done', text: `Completed: ${yours} was acted on.` },
    unconfirmed: { signal: 'warning', text: `Unconfirmed: ${yours} may not have been received.` },
    refused: { signal: 'failed', text: `Refused: ${yours} was not taken.` },
    superseded: { signal: 'warning', text: `Superseded: ${yours} did not decide this.` },
  };

  const { signal, text } = wordings[state];
  return { signal, text: detail === null ? text : `${text} ${detail}` };
}
