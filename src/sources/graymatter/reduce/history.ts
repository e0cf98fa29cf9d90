import type { Decision, OvertakenRuling, Request, Ruling } from '../../../model/decision.ts';
import type { Attempt } from '../input.ts';
import { type CardContext, cardOf } from './card.ts';
import { compareSteps, type Step } from './step.ts';
import { approvalsOf, digestIn, isAnswerable, isViolation, type Verdict } from './verdict.ts';

/** Who ruled on which version of a thread's request. `request` is the newest. */
export function historyOf(
  request: Step,
  steps: Step[],
  { ruling: answer }: Verdict,
  context: CardContext & { attempt: Attempt | undefined },
): Pick<Decision, 'ruling' | 'ruledRequest' | 'overtaken'> {
  const { attempt, guardrails } = context;
  const requests = steps.filter(isAnswerable);
  const versions = new Map(requests.map((step) => [digestIn(step), step]));

  function rulingOf({ id, source, at, answer }: Step): Ruling {
    return {
      by: source.agentId ?? source.name ?? source.key,
      claimed: id !== attempt?.answerId,
      at,
      reason: answer?.reason ?? null,
      proof: answer?.proof ?? null,
    };
  }

  function ifOlder(version: Step | undefined): Request | null {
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
