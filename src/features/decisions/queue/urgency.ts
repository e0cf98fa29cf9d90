import { type Decision, hasAlarm } from '../../../model/decision.ts';

const NO_DEADLINE = Number.MAX_SAFE_INTEGER;

export function needsPerson(decision: Decision): boolean {
  return decision.open || hasAlarm(decision);
}

/** Alarms, then production, then the nearest deadline, then the longest wait. */
export function byUrgency(a: Decision, b: Decision): number {
  return (
    rankOf(a) - rankOf(b) ||
    (a.deadline?.at ?? NO_DEADLINE) - (b.deadline?.at ?? NO_DEADLINE) ||
    a.askedAt - b.askedAt ||
    a.key.localeCompare(b.key)
  );
}

function rankOf(decision: Decision): number {
  if (hasAlarm(decision)) return 0;
  return decision.productionTarget === null ? 2 : 1;
}
