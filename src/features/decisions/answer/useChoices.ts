import { useState } from 'react';
import type { AnswerContext } from '../../../decisions/answerContext.ts';
import { unavailableBecause } from '../../../decisions/answering.ts';
import { type Omission, omissionIn } from '../../../decisions/omissions.ts';
import type { Answer, Choice, Decision } from '../../../model/decision.ts';
import type { Answering } from './useAnswer.ts';

/** Approve is disabled until these are met. Other missing fields are reported when it is pressed. */
const SAFEGUARDS: ReadonlySet<Omission['field']> = new Set([
  'acceptsClipped',
  'typedTarget',
  'proof',
]);

/** Why the last press sent nothing. */
export type BlockedReason = Omission | 'too-soon';

interface Choices {
  offBecause: (choice: Choice) => string | null;
  /** Sends the answer if the press was deliberate, or returns the field that is missing. */
  press: (choice: Choice, deliberate: boolean) => Omission['field'] | null;
  /** The choice that was pressed while a required field was missing. */
  begun: Choice | null;
  blockedReason: BlockedReason | null;
}

/** What each of a card's buttons would do with all that has been `supplied` so far. */
export function useChoices(
  decision: Decision,
  supplied: Omit<Answer, 'decisionKey' | 'revision' | 'choice'>,
  context: AnswerContext,
  answering: Answering,
): Choices {
  const [unsent, setUnsent] = useState<{ choice: Choice; deliberate: boolean } | null>(null);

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

  function press(choice: Choice, deliberate: boolean): Omission['field'] | null {
    if (answering.isPending || unavailableBecause(decision, choice, context)) return null;

    const omission = omissionOf(choice);
    const goesOut = deliberate && omission === null;

    setUnsent(goesOut ? null : { choice, deliberate });
    if (goesOut) answering.send(answerOf(choice));

    return deliberate && omission ? omission.field : null;
  }

  return {
    offBecause,
    press,
    begun: unsent?.deliberate ? unsent.choice : null,
    blockedReason: unsent && (unsent.deliberate ? omissionOf(unsent.choice) : 'too-soon'),
  };
}
