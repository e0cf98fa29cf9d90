import { useMutation } from '@tanstack/react-query';
import type { RefObject } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';
import { act } from '../../../store/actions.ts';
import { queryClient } from '../../../store/queryClient.ts';
import { recheckProof } from '../../proofs/index.ts';

export interface Answering {
  /** Does nothing while an earlier answer to this request is being sent. */
  send(answer: Answer): void;
  isPending: boolean;
  error: Error | null;
}

export function useAnswer(decision: Decision, card: RefObject<HTMLElement | null>): Answering {
  const mutationKey = ['answer', decision.key];

  const { mutate, isPending, error } = useMutation({
    mutationKey,
    async mutationFn(answer: Answer) {
      // A proof may have expired, or lost its keys, since the card drew its verdict.
      const proof =
        answer.choice === 'approve' ? await recheckProof(decision, answer.proof) : answer.proof;
      return act(decision.source, { type: 'answer', answer: { ...answer, proof } });
    },
  });

  function send(answer: Answer): void {
    // `isPending` changes only with the next render, which a second press can precede.
    if (queryClient.isMutating({ mutationKey }) > 0) return;

    // The buttons are about to go. Focus stays on this card and never passes to the next.
    card.current?.focus({ preventScroll: true });
    mutate(answer);
  }

  return { send, isPending, error };
}
