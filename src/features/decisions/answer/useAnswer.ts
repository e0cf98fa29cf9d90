import type { RefObject } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';
import { act } from '../../../store/actions.ts';
import { recheckProof } from '../../proofs/index.ts';
import { type Attempt, useAttempt } from './useAttempt.ts';

export type Answering = Attempt<Answer>;

/** Sends an answer once. */
export function useAnswer(decision: Decision, card: RefObject<HTMLElement | null>): Answering {
  return useAttempt(async (answer: Answer) => {
    // The buttons are about to go. Focus stays on this card and never passes to the next.
    card.current?.focus({ preventScroll: true });

    // A proof may have expired, or lost its keys, since the card drew its verdict.
    const proof =
      answer.choice === 'approve' ? await recheckProof(decision, answer.proof) : answer.proof;
    return act(decision.source, { type: 'answer', answer: { ...answer, proof } });
  });
}
