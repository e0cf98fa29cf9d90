import { type Decision, hasAlarm } from '../../model/decision.ts';
import { escapeHidden } from '../../ui/hiddenCharacters.ts';

/** Something that a person should be told once. */
export interface Notice {
  /** The same in every tab, so that one of them can claim it. */
  id: string;
  kind: 'request' | 'alarm';
  decision: Decision;
}

export function noticesIn(decisions: readonly Decision[]): Notice[] {
  return decisions.flatMap((decision): Notice[] => {
    const { key, revision, alarm, open } = decision;

    if (hasAlarm(decision)) return [{ id: `alarm ${alarm?.at} ${key}`, kind: 'alarm', decision }];
    return open ? [{ id: `request ${revision} ${key}`, kind: 'request', decision }] : [];
  });
}

/** Names the agent and the action. Never the command: a notification outlives the page. */
export function describeNotice({ kind, decision }: Notice): { headline: string; detail: string } {
  const title = escapeHidden(decision.title);

  return kind === 'request'
    ? { headline: `${escapeHidden(decision.asker.name)} needs you`, detail: title }
    : { headline: `Alarm: ${title}`, detail: escapeHidden(decision.alarm?.text ?? '') };
}
