import type { Decision, OvertakenRuling, RequestCard, Ruling } from '../../../model/decision.ts';
import type { AnswerRecord } from '../input.ts';
import { compareSteps, type Step } from '../tasks/step.ts';
import { type CardContext, cardOf } from './card.ts';
import { approvalsOf, digestIn, isAnswerable, isViolation, type RequestStatus } from './verdict.ts';

/** Who ruled on which version of a thread's request. `request` is the newest. */
export function historyOf(
  request: Step,
  steps: Step[],
  { ruling: answer }: RequestStatus,
  context: CardContext & { attempt: AnswerRecord | undefined },
): Pick<Decision, 'ruling' | 'ruledRequest' | 'overtaken'> {
  const { guardrails } = context;
  const requests = steps.filter(isAnswerable);
  const versions = new Map(requests.map((step) => [digestIn(step), step]));

  function rulingOf({ source, at, answer }: Step): Ruling {
    return {
      by: source.agentId ?? source.name ?? source.key,
      basis: 'unverified',
      at,
      reason: answer?.reason ?? null,
      proof: answer?.proof ?? null,
    };
  }

  function ifOlder(version: Step | undefined): RequestCard | null {
    return version && digestIn(version) !== digestIn(request) ? cardOf(version, context) : null;
  }

  const overtaken = [...versions.values()].flatMap((version): OvertakenRuling[] => {
    const [approval] = approvalsOf(version, steps, guardrails);
    if (!approval || approval === answer || isViolation(version, guardrails)) return [];

    const ruling = rulingOf(approval);
    return [{ state: 'approved', askedAt: version.at, ruling, ruledRequest: ifOlder(version) }];
  });

  if (answer === undefined) return { ruling: null, ruledRequest: null, overtaken };

  const ruled =
    requests.find((step) => step.id === answer.parent) ??
    requests.findLast((step) => compareSteps(step, answer) < 0);

  return { ruling: rulingOf(answer), ruledRequest: ifOlder(ruled), overtaken };
}
