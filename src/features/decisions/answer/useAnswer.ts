import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { RefObject } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';
import { act, type Done } from '../../../store/actions.ts';
import { recheckProof } from '../../proofs/index.ts';

export type Answering = UseMutationResult<Done, Error, Answer>;

/** Sends an answer once. */
export function useAnswer(decision: Decision, card: RefObject<HTMLElement | null>): Answering {
  return useMutation({
    // The buttons are about to go. Focus stays on this card and never passes to the next.
    onMutate: () => card.current?.focus({ preventScroll: true }),
    mutationFn: async (answer: Answer) => {
      // A proof may have expired, or lost its keys, since the card drew its verdict.
      const proof = answer.choice === 'approve' ? await recheckProof(decision) : answer.proof;
      return act(decision.source, { type: 'answer', answer: { ...answer, proof } });
    },
  });
}
