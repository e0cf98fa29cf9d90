import { useMemo, useRef } from 'react';
import type { Agent } from '../../../model/agent.ts';
import { useRows } from '../../../store/rows.ts';
import { withQuery } from '../../../ui/url.ts';
import { useWaits, type Waits } from '../../related/index.ts';
import {
  orderByName,
  parseRosterQuery,
  type RosterDeps,
  type RosterQuery,
  searchRoster,
  selectRoster,
} from './query.ts';

/** The order is worked out at this pace. Each mounted row follows its own agent at once. */
export const SORT_EVERY_MS = 500;

export interface Roster {
  agents: Agent[];
  query: RosterQuery;
  /** The keys of those that match, in order. */
  matching: string[];
  waits: Waits;
}

export function useRoster(params: URLSearchParams): Roster {
  const agents = useByName(useRows('agents', { everyMs: SORT_EVERY_MS }));
  const links = useLinks();
  const waits = useWaits();

  const text = params.get('q') ?? '';
  const filters = withQuery('', { q: null }, params.toString());
  const query = useMemo(() => parseRosterQuery(new URLSearchParams(filters)), [filters]);

  const listings = useMemo(
    () => selectRoster(agents, query, { links, waits }),
    [agents, query, links, waits],
  );

  const matching = useMemo(() => searchRoster(listings, text), [listings, text]);

  return { agents, query, matching, waits };
}

/** A link's row changes every second, and what presence depends on hardly ever. */
function useLinks(): RosterDeps['links'] {
  const links = useRows('links');
  const states = links.map(({ key, state, recentGapFrom }) => [key, state, recentGapFrom]).join();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `states` stands for the links
  return useMemo(() => new Map(links.map((link) => [link.key, link])), [states]);
}

function useByName(agents: Agent[]): Agent[] {
  const previous = useRef<Agent[]>([]);

  return useMemo(() => {
    previous.current = orderByName(agents, previous.current);
    return previous.current;
  }, [agents]);
}
