import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { RefObject } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';
import { act, type Done } from '../../../store/actions.ts';

export type Answering = UseMutationResult<Done, Error, Answer>;

/** Sends an answer once. */
export function useAnswer(decision: Decision, card: RefObject<HTMLElement | null>): Answering {
  return useMutation({
    // The buttons are about to go. Focus stays on this card and never passes to the next.
    onMutate: () => card.current?.focus({ preventScroll: true }),
    mutationFn: (answer: Answer) => act(decision.source, { type: 'answer', answer }),
  });
}
