import type { Agent } from '../model/agent.ts';
import { knownFacts, type Place } from '../model/item.ts';
import { type Session, sessionRoute, whereaboutsOf } from '../model/session.ts';

/** A session's row in the fleet. */
export function agentRow(session: Session, pulse: number[]): Agent {
  return {
    key: session.key,
    id: session.id,
    source: session.source,
    name: session.title,
    kind: session.agent,
    project: session.project,
    whereabouts: whereaboutsOf(session),
    presence: session.state,
    lastSeenAt: session.lastSeenAt,
    doing: session.doing,
    directory: null,
    marks: session.stuck
      ? [{ kind: 'stuck', label: 'Stuck', explanation: session.stuck, serious: true }]
      : [],
    capabilities: [],
    family: null,
    pulse,
    facts: knownFacts([
      { label: 'Started by', value: session.isRun ? 'The daemon, as a run' : 'A terminal' },
      { label: 'Owner', value: session.owner },
      { label: 'Machine', value: session.machine, mono: true },
      { label: 'Model', value: session.model, mono: true },
      { label: 'Branch', value: session.branch, mono: true },
      { label: 'Folder', value: session.folder, mono: true },
    ]),
    offers: [],
    place: sessionPlace(session.id),
  };
}

export function sessionPlace(id: string): Place {
  return { label: 'Open the session', route: sessionRoute(id) };
}
