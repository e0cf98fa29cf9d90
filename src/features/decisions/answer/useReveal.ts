import { useMemo, useState } from 'react';
import { messageOf } from '../../../model/action.ts';
import type { Decision, RequestCard } from '../../../model/decision.ts';

export interface Revealing {
  /** The request as the card should draw it. */
  shown: Decision;
  isRevealed: boolean;
  error: string | null;
  toggle(): void;
}

/**
 * The unmasked request lives in this state and nowhere else, which is why it is not a query. It is
 * dropped as soon as the request can no longer be answered.
 */
export function useReveal(decision: Decision, isAnswerable: boolean): Revealing {
  const [original, setOriginal] = useState<{ revision: string; card: RequestCard } | null>(null);
  const [error, setError] = useState<string | null>(null);
  const { requestId, revision } = decision;

  const card = isAnswerable && original?.revision === revision ? original.card : null;
  if (original !== null && card === null) setOriginal(null);

  async function reveal(): Promise<void> {
    try {
      const { requestApi } = await import('../../../store/requests.ts');

      setOriginal({ revision, card: await requestApi().reveal(requestId) });
      setError(null);
    } catch (cause) {
      setError(messageOf(cause));
    }
  }

  return {
    shown: useMemo(() => (card ? unmasked(decision, card) : decision), [decision, card]),
    isRevealed: card !== null,
    error,
    toggle: () => (card ? setOriginal(null) : void reveal()),
  };
}

/** The guardrails' findings, and the rule that they name, come from the record as it now stands. */
function unmasked(decision: Decision, original: RequestCard): Decision {
  const { title, exhibits, criteria, form, suggestions } = original;
  const rule = decision.facts.find(({ label }) => label === 'Rule');
  const facts = original.facts.map((fact) => (fact.label === 'Rule' ? (rule ?? fact) : fact));

  return { ...decision, title, exhibits, criteria, form, suggestions, facts };
}
