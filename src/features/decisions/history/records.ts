import type { Decision, RequestCard } from '../../../model/decision.ts';
import { STATE_WORDS, type Wording } from '../wording.ts';

/** Stands for a decider whom the backend does not name. */
const UNKNOWN_ACTOR = 'unknown';

/** An entry of history: a request that has closed, or a ruling that no longer stands. */
export interface DecisionRecord extends Decision {
  isOvertaken?: true;
}

/** The request that was ruled on, which may be older than the newest one in its thread. */
export function requestAsShown(decision: Decision): RequestCard {
  return decision.ruledRequest ?? decision;
}

export function wordingOf({ state, isOvertaken }: DecisionRecord): Wording {
  return isOvertaken ? { signal: 'off', text: 'Overtaken' } : STATE_WORDS[state];
}

/** When a request stopped waiting, if the backend says. */
export function closedAt({ ruling, state, deadline }: Decision): number | null {
  return ruling?.at ?? (state === 'expired' ? deadline?.at : null) ?? null;
}

/** The time by which history is ordered: the latest that is known of the request. */
export function lastKnownAt(decision: Decision): number {
  return closedAt(decision) ?? decision.delivery?.at ?? decision.askedAt;
}

function isDecided({ state }: Decision): boolean {
  return state === 'approved' || state === 'denied' || state === 'answered';
}

/** Who decided, or null for a request that ended with no decision. */
export function actorOf(decision: Decision): string | null {
  return decision.ruling?.by ?? (isDecided(decision) ? UNKNOWN_ACTOR : null);
}

/** The requests that no longer wait, newest first. */
export function historyOf(decisions: readonly Decision[]): DecisionRecord[] {
  return decisions
    .filter((decision) => !decision.open)
    .concat(decisions.flatMap(overtakenIn))
    .sort((a, b) => lastKnownAt(b) - lastKnownAt(a) || a.key.localeCompare(b.key));
}

function overtakenIn(decision: Decision): DecisionRecord[] {
  return decision.overtaken.map((ruled, index) => ({
    ...decision,
    ...ruled,
    key: `${decision.key} overtaken ${index}`,
    isOvertaken: true,
    open: false,
    delivery: null,
    alarm: null,
  }));
}

/** Whether every word of `query` occurs in what a person would remember of the decision. */
export function matchesQuery(decision: Decision, query: string): boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return true;

  const { title, asker, facts, exhibits } = requestAsShown(decision);
  const text = [
    decision.id,
    decision.state,
    title,
    asker.name,
    actorOf(decision),
    decision.ruling?.reason,
    ...facts.map((fact) => fact.value),
    ...exhibits.map((exhibit) => (exhibit.kind === 'diff' ? exhibit.path : exhibit.text)),
  ]
    .join('\n')
    .toLowerCase();

  return words.every((word) => text.includes(word));
}
