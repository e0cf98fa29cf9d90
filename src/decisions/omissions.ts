// What a person must still supply before an answer can be sent.

import type { Guardrails } from '../model/config.ts';
import type { Answer, Decision } from '../model/decision.ts';
import { type AnswerContext, identityIn } from './answerContext.ts';
import { masksIn } from './decision.ts';

/** An answer as the server gets it. */
export type AnswerContent = Omit<Answer, 'decisionKey' | 'name'>;

/** A part of an answer that the person has yet to supply. */
export interface Omission {
  field: 'name' | 'text' | 'picks' | 'acceptsClipped' | 'typedTarget' | 'proof';
  message: string;
}

/** The first thing that an answer lacks, or null if it is whole. */
export function omissionIn(
  decision: Decision,
  answer: Answer,
  context: AnswerContext,
): Omission | null {
  if (decision.needsName && !identityIn(context) && isBlank(answer.name)) {
    return { field: 'name', message: 'Type your name.' };
  }

  return omissionInChoice(decision, answer, context.guardrails);
}

export function omissionInChoice(
  decision: Decision,
  answer: AnswerContent,
  guardrails: Guardrails,
): Omission | null {
  switch (answer.choice) {
    case 'deny':
      return omissionInText(answer, 'Give a reason for the denial.');
    case 'reply':
      return omissionInReply(decision, answer);
    case 'approve':
      return omissionInApproval(decision, answer, guardrails);
    case 'hand-back':
      return null;
  }
}

/** A masked value that cannot be revealed is as unseen as one that was cut off. */
export function isClipped(decision: Decision): boolean {
  if (!decision.canReveal && masksIn(decision) > 0) return true;

  return decision.exhibits.some((exhibit) => exhibit.kind !== 'diff' && exhibit.clipped);
}

function omissionInText(answer: AnswerContent, message: string): Omission | null {
  return isBlank(answer.text) ? { field: 'text', message } : null;
}

function omissionInReply(decision: Decision, answer: AnswerContent): Omission | null {
  if (decision.form.length === 0) return omissionInText(answer, 'Type a reply.');

  const unanswered = decision.form.some((_, index) => (answer.picks[index] ?? []).every(isBlank));
  return unanswered ? { field: 'picks', message: 'Answer every question.' } : null;
}

function omissionInApproval(
  decision: Decision,
  answer: AnswerContent,
  guardrails: Guardrails,
): Omission | null {
  if (isClipped(decision) && !answer.acceptsClipped) {
    return {
      field: 'acceptsClipped',
      message: 'Only part of this request can be shown. Confirm that you know the rest.',
    };
  }

  if (decision.productionTarget === null) return null;

  if (isBlank(answer.typedTarget) || answer.typedTarget.trim() !== decision.productionTarget) {
    return {
      field: 'typedTarget',
      message: `Type ${decision.productionTarget} to approve.`,
    };
  }

  const { proof } = answer;
  const proven = proof?.verdict === 'verified' && proof.matchesClaim && proof.fitForProduction;
  if (proven || !guardrails.requireProof) return null;

  return {
    field: 'proof',
    message: 'Production needs the proof that the request names, verified now under trusted keys.',
  };
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}
