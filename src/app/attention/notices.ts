import { describeUndecided } from '../../features/decisions/index.ts';
import { type Decision, hasAlarm, lagOfLateArrival } from '../../model/decision.ts';
import { escapeHidden } from '../../ui/hiddenCharacters.ts';

/** Something that a person should be told once. */
export interface Notice {
  /** The same in every tab, so that one of them can claim it. */
  id: string;
  kind: 'request' | 'late' | 'alarm';
  decision: Decision;
}

/**
 * The notices for the current decisions. A request that came too late gets one only if it came
 * at or after `since`: otherwise each reload would announce it again.
 */
export function noticesIn(decisions: readonly Decision[], since: number): Notice[] {
  return decisions.flatMap((decision) => {
    const kind = kindOf(decision, since);

    return kind ? { id: `${kind} ${decision.revision} ${decision.key}`, kind, decision } : [];
  });
}

function kindOf(decision: Decision, since: number): Notice['kind'] | null {
  if (hasAlarm(decision)) return 'alarm';
  if (decision.open) return 'request';

  return lagOfLateArrival(decision) !== null && decision.arrivedAt >= since ? 'late' : null;
}

/** Names the agent and the action. Never the command: a notification outlives the page. */
export function describeNotice({ kind, decision }: Notice): { headline: string; detail: string } {
  const asker = escapeHidden(decision.asker.name);
  const title = escapeHidden(decision.title);

  switch (kind) {
    case 'request':
      return { headline: `${asker} needs you`, detail: title };
    case 'late':
      return {
        headline: `A request from ${asker} came too late`,
        detail: `${title}. ${describeUndecided(decision)}`,
      };
    case 'alarm':
      return { headline: `Alarm: ${title}`, detail: escapeHidden(decision.alarm?.text ?? '') };
  }
}
