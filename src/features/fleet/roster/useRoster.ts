import { useMemo } from 'react';
import type { Agent } from '../../../model/agent.ts';
import { useRows } from '../../../store/rows.ts';
import { useWaits, type Waits } from '../../related/index.ts';
import { type RosterQuery, selectRoster } from './query.ts';

/** The order is worked out at this pace. Each mounted row follows its own agent at once. */
export const SORT_EVERY_MS = 500;

export interface Roster {
  agents: Agent[];
  /** The keys of those that match, in order. */
  matching: string[];
  waits: Waits;
}

export function useRoster(query: RosterQuery): Roster {
  const agents = useRows('agents', { everyMs: SORT_EVERY_MS });
  const links = useRows('links');
  const waits = useWaits();

  const matching = useMemo(
    () =>
      selectRoster(agents, query, { links: new Map(links.map((link) => [link.key, link])), waits }),
    [agents, query, links, waits],
  );

  return { agents, matching, waits };
}
