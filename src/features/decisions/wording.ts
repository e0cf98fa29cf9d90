import type { Choice, Decision, DecisionState, Delivery } from '../../model/decision.ts';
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
export function describeUndecided({ state }: Decision): string | null {
  return UNDECIDED[state] ?? null;
}

export const RUN_WORDS: Record<NonNullable<Decision['outcome']>['status'], Wording> = {
  started: { signal: 'busy', text: 'The run started' },
  completed: { signal: 'done', text: 'The run completed' },
  failed: { signal: 'failed', text: 'The run failed' },
  canceled: { signal: 'off', text: 'The run was canceled' },
};

/** How far a ruling can be believed. */
export function describeBasis({ ruling, origin }: Decision): Wording | null {
  switch (ruling?.basis) {
    case 'verified':
      return { signal: 'done', text: 'Verified: the answer is signed' };
    case 'backend':
      return { signal: 'unknown', text: BACKEND_WORDS[origin] ?? 'On its backend’s word' };
    case 'unverified':
      return { signal: 'warning', text: 'Unverified: nothing proves who sent it' };
    default:
      return null;
  }
}

const BACKEND_WORDS: Partial<Record<Decision['origin'], string>> = {
  daemon: 'On the daemon’s word',
  valkyrai: 'On ValkyrAI’s word',
  nostr: 'Signed on Nostr',
};

const ANSWER_NOUNS: Record<Choice, string> = {
  approve: 'approval',
  deny: 'denial',
  reply: 'reply',
  'hand-back': 'hand-over',
};

/** What became of an answer. It says no more than the backend has. */
export function describeDelivery(
  { state, choice, detail }: Delivery,
  isRevocation = false,
): Wording {
  const answer = `the ${isRevocation ? 'revocation' : ANSWER_NOUNS[choice]}`;

  const wordings: Record<Delivery['state'], Wording> = {
    sending: { signal: 'busy', text: `Sending ${answer}.` },
    sent: { signal: 'busy', text: `Sent: ${answer} went out, with no reply so far.` },
    accepted: { signal: 'done', text: `Accepted: ${answer} was taken up.` },
    completed: { signal: 'done', text: `Completed: ${answer} was acted on.` },
    unconfirmed: { signal: 'warning', text: `Unconfirmed: ${answer} may not have been received.` },
    refused: { signal: 'failed', text: `Refused: ${answer} was not taken.` },
    superseded: { signal: 'warning', text: `Superseded: ${answer} did not decide this.` },
  };

  const { signal, text } = wordings[state];
  return { signal, text: detail === null ? text : `${text} ${detail}` };
}
