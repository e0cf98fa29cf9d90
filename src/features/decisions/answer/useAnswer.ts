import { useMutation } from '@tanstack/react-query';
import type { RefObject } from 'react';
import { policyOfDecision } from '../../../decisions/policy.ts';
import { NO_REPLY } from '../../../model/action.ts';
import type { Answer, Decision } from '../../../model/decision.ts';
import { act } from '../../../store/actions.ts';
import { getConfig } from '../../../store/config.ts';
import { queryClient } from '../../../store/queryClient.ts';
import { recheckProof } from '../../proofs/index.ts';

export interface Answering {
  /** Does nothing while an earlier answer to this request is being sent. */
  send(answer: Answer): void;
  isPending: boolean;
  error: Error | null;
}

/** Whether this tab's last answer to a request failed. Its card then stays until it is dismissed. */
export function wasRefused({ key }: Decision): boolean {
  const tries = queryClient.getMutationCache().findAll({ mutationKey: ['answer', key] });
  return tries.at(-1)?.state.status === 'error';
}

/** A lost reply does not show that the answer was lost. */
export function describeFailure({ message }: Error): string {
  return message === NO_REPLY
    ? `${message} If your answer was recorded, this card will show it.`
    : `Not sent. ${message}`;
}

export function useAnswer(decision: Decision, card: RefObject<HTMLElement | null>): Answering {
  const mutationKey = ['answer', decision.key];

  const { mutate, isPending, error } = useMutation({
    mutationKey,
    async mutationFn(answer: Answer) {
      // A proof may have expired, or lost its keys, since the card drew its verdict.
      const proven = answer.choice === 'approve' && (await recheckProof(decision, answer.proof));
      const signed = answer.choice === 'approve' && (await signIfNeeded(decision));

      return act(decision.source, { type: 'answer', answer: { ...answer, ...proven, ...signed } });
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

async function signIfNeeded(decision: Decision): Promise<Pick<Answer, 'assertion'>> {
  if (!policyOfDecision(decision, getConfig().guardrails).passkey) return {};

  const { signApproval } = await import('../../../store/passkeys.ts');
  return { assertion: await signApproval({ id: decision.requestId, digest: decision.digest }) };
}
