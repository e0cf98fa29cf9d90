import { type Agent, isLive, shownPresence } from '../../model/agent.ts';
import type { Link } from '../../model/link.ts';

export interface Counted {
  /** Null when no source that provides this count is connected. */
  of: number | null;
  /** There may be more than the console can see. */
  atLeast?: boolean;
}

export function countLive(agents: Agent[], links: Link[]): Counted {
  const heard = new Map(
    links.filter(({ state }) => state === 'live').map((link) => [link.id, link]),
  );
  const presences = agents.map((agent) => shownPresence(agent, heard.get(agent.source)));

  return {
    of: heard.size > 0 ? presences.filter(isLive).length : null,
    atLeast: heard.size < links.length || presences.includes('unknown'),
  };
}

/** Null if no agent's source has a directory. */
export function countNeedingRecords(agents: Agent[]): Counted | null {
  const standings = agents.flatMap((agent) => agent.directory?.state ?? []);
  if (standings.length === 0) return null;

  const known = standings.filter((state) => state !== 'unknown');
  const needing = known.filter((state) => state === 'needs-agent');

  return { of: known.length > 0 ? needing.length : null, atLeast: known.length < standings.length };
}
