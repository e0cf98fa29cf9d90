import { useState } from 'react';
import {
  type AnswerContext,
  type Omission,
  omissionIn,
  unavailableBecause,
} from '../../../decisions/answering.ts';
import type { Answer, Choice, Decision } from '../../../model/decision.ts';
import type { Answering } from './useAnswer.ts';

/** Approve looks off until these are met. A name, a reason or a reply is asked for at the press. */
const SAFEGUARDS: ReadonlySet<Omission['field']> = new Set([
  'acceptsClipped',
  'typedTarget',
  'proof',
]);

/** Why the last press sent nothing. */
export type BlockedReason = Omission | 'too-soon';

interface Choices {
  offBecause: (choice: Choice) => string | null;
  /** Sends the answer if the press was meant, or returns the field that it still lacks. */
  press: (choice: Choice, meant: boolean) => Omission['field'] | null;
  /** The choice that was pressed and now waits for what it lacked. */
  begun: Choice | null;
  setback: BlockedReason | null;
}

/** What each of a card's buttons would do with all that has been `supplied` so far. */
export function useChoices(
  decision: Decision,
  supplied: Omit<Answer, 'decisionKey' | 'revision' | 'choice'>,
  context: AnswerContext,
  answering: Answering,
): Choices {
  const [unsent, setUnsent] = useState<{ choice: Choice; meant: boolean } | null>(null);

  function answerOf(choice: Choice): Answer {
    return { ...supplied, decisionKey: decision.key, revision: decision.revision, choice };
  }

  function omissionOf(choice: Choice): Omission | null {
    return omissionIn(decision, answerOf(choice), context);
  }

  function offBecause(choice: Choice): string | null {
    const omission = omissionOf(choice);
    const unmet = omission && SAFEGUARDS.has(omission.field) ? omission.message : null;

    return unavailableBecause(decision, choice, context) ?? unmet;
  }

  function press(choice: Choice, meant: boolean): Omission['field'] | null {
    if (answering.isPending || unavailableBecause(decision, choice, context)) return null;

    const omission = omissionOf(choice);
    const goesOut = meant && omission === null;

    setUnsent(goesOut ? null : { choice, meant });
    if (goesOut) answering.send(answerOf(choice));

    return meant && omission ? omission.field : null;
  }

  return {
    offBecause,
    press,
    begun: unsent?.meant ? unsent.choice : null,
    setback: unsent && (unsent.meant ? omissionOf(unsent.choice) : 'too-soon'),
  };
}
