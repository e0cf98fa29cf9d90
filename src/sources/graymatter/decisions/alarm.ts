import { isHuman } from '../../../decisions/actor.ts';
import { isProduction } from '../../../decisions/guardrails.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { Alarm } from '../../../model/decision.ts';
import { compareSteps, hasFlag, isDenial, proposalOf, type Step } from '../tasks/step.ts';
import { approvalsOf, isAsk, isViolation } from './verdict.ts';

/** An approver's clock and an agent's may differ by this much without raising a false alarm. */
const CLOCK_TOLERANCE_MS = 5_000;

export interface Breach {
  /** Stays the same while the same wrong goes on, so that one acknowledgement covers it. */
  id: string;
  text: string;
  at: number;
}

export function alarmOf(
  steps: Step[],
  guardrails: Guardrails,
  acknowledged: ReadonlySet<string> | undefined,
): Alarm | null {
  const breach = breachIn(steps, guardrails);
  if (breach === undefined) return null;

  return {
    text: breach.text,
    at: breach.at,
    acknowledged: acknowledged?.has(breach.id) ? { by: 'this browser', at: breach.at } : null,
  };
}

/** Work that went ahead when it should not have. */
export function breachIn(steps: Step[], guardrails: Guardrails): Breach | undefined {
  const work = steps.filter(isWork);
  return (
    despiteDenial(work, steps) ??
    withoutApproval(work, steps, guardrails) ??
    unasked(work, steps, guardrails)
  );
}

export function isWork({ status, source }: Step): boolean {
  return (
    (status === 'started' || status === 'review' || status === 'completed') && !isHuman(source)
  );
}

function despiteDenial(work: Step[], steps: Step[]): Breach | undefined {
  const denial = steps.find(isDenial);
  if (denial === undefined) return undefined;

  const defiance = work.find(
    (step) =>
      step.at >= denial.at - CLOCK_TOLERANCE_MS &&
      // This says that the denial itself has been dealt with.
      !(step.type === 'command.completed' && step.parent === denial.id),
  );

  return (
    defiance && {
      id: `denied:${denial.id}`,
      text: `${nameIn(defiance)} went ahead although this request was denied.`,
      at: defiance.at,
    }
  );
}

function withoutApproval(work: Step[], steps: Step[], guardrails: Guardrails): Breach | undefined {
  const requests = steps.filter(isAsk);

  // Newest first, so that an acknowledged alarm cannot hide a later one.
  for (const request of requests.toReversed()) {
    // Of requests with one timestamp, the work may follow from any.
    const next = requests.find(({ at }) => at > request.at);

    const start = work.find(
      (step) => compareSteps(step, request) > 0 && (!next || compareSteps(step, next) < 0),
    );

    if (start === undefined || !isProduction(proposalOf(request), guardrails)) continue;

    const approvals = isViolation(request, guardrails)
      ? []
      : approvalsOf(request, steps, guardrails);
    if (approvals.some((approval) => precedes(approval, start, steps))) continue;

    return {
      id: `unapproved:${request.id}`,
      text: `${nameIn(start)} went ahead in production, and no valid approval was seen before it.`,
      at: start.at,
    };
  }

  return undefined;
}

/** Production that was never requested, or was requested as something less. */
function unasked(work: Step[], steps: Step[], guardrails: Guardrails): Breach | undefined {
  const start = work.find((step) => hasFlag(step, 'starts-production'));
  if (start === undefined) return undefined;

  if (steps.some((step) => hasFlag(step, 'server-approved'))) return undefined;

  const approved = steps
    .filter((step) => isAsk(step) && isProduction(proposalOf(step), guardrails))
    .flatMap((request) => approvalsOf(request, steps, guardrails))
    .some((approval) => precedes(approval, start, steps));

  if (approved) return undefined;

  return {
    id: `unasked:${start.id}`,
    text: `${nameIn(start)} started a production deploy, and no approval of one was seen.`,
    at: start.at,
  };
}

/** A reply to the earlier step proves the order, whatever the clocks say. */
function precedes(earlier: Step, start: Step, steps: Step[]): boolean {
  return (
    earlier.at <= start.at + CLOCK_TOLERANCE_MS ||
    steps.some((step) => step.parent === earlier.id && step.at <= start.at)
  );
}

function nameIn({ source }: Step): string {
  return source.name ?? source.key;
}
