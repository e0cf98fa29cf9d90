import { type AnswerContext, answerContextOf } from '../../../decisions/answerContext.ts';
import type { Decision } from '../../../model/decision.ts';
import { useConfig } from '../../../store/config.ts';
import { useLink } from '../../../store/rows.ts';

export function useAnswerContext(decision: Decision): AnswerContext {
  return answerContextOf(decision, useLink(decision.source), useConfig());
}
