import {
  type Agent,
  holdUpOf,
  isLive,
  type Presence,
  shownPresence,
} from '../../../model/agent.ts';
import type { Link } from '../../../model/link.ts';
import type { Waits } from '../../related/index.ts';

export const SORT_KEYS = ['state', 'name', 'directory', 'doing', 'seen'] as const;

export type SortKey = (typeof SORT_KEYS)[number];

/** The URL's filters and order. A blank filter matches all; an unknown value, none. */
export interface RosterQuery {
  /** A presence, or `live` for any that counts as live. */
  presence: string;
  directory: string;
  source: string;
  /** A mark's kind. */
  mark: string;
  /** Only `you` matches anything. */
  needs: string;
  sort: SortKey;
  descending: boolean;
}

/** What an agent's state depends on, besides the agent. */
export interface RosterDeps {
  links: ReadonlyMap<string, Link>;
  waits: Waits;
}

export function parseRosterQuery(params: URLSearchParams): RosterQuery {
  const sort = params.get('sort') ?? '';

  return {
    presence: params.get('presence') ?? '',
    directory: params.get('directory') ?? '',
    source: params.get('source') ?? '',
    mark: params.get('mark') ?? '',
    needs: params.get('needs') ?? '',
    sort: SORT_KEYS.find((key) => sort === key || sort === `-${key}`) ?? 'state',
    descending: sort.startsWith('-'),
  };
}

/**
 * Agents in order of name. Starting from the last answer, which heartbeats do not change, the sort
 * has only to confirm it.
 */
export function orderByName(agents: readonly Agent[], previous: readonly Agent[] = []): Agent[] {
  const unplaced = new Map<string, Agent>();
  for (const agent of agents) unplaced.set(agent.key, agent);

  const ordered: Agent[] = [];

  for (const { key } of previous) {
    const agent = unplaced.get(key);
    if (agent) ordered.push(agent);
    unplaced.delete(key);
  }

  return ordered
    .concat([...unplaced.values()])
    .sort((one, other) => compare(textsOf(one).sortName, textsOf(other).sortName));
}

export interface Listing {
  key: string;
  rank: number | string;
  searched: string;
}

/** The agents that pass the filters, in the order asked for. Ties stay in order of name. */
export function selectRoster(
  byName: readonly Agent[],
  query: RosterQuery,
  { links, waits }: RosterDeps,
): Listing[] {
  const direction = query.descending ? -1 : 1;
  const chosen: Listing[] = [];

  for (const agent of byName) {
    const presence = shownPresence(agent, links.get(agent.source));
    const needsYou = waits.agents.has(agent.key);

    if (matches(agent, query, presence, needsYou)) {
      const rank = rankOf(agent, query.sort, presence, needsYou);
      chosen.push({ key: agent.key, rank, searched: textsOf(agent).searched });
    }
  }

  return chosen.sort((one, other) => direction * compare(one.rank, other.rank));
}

/** The keys of those in which every word occurs. This is all that a keystroke costs. */
export function searchRoster(listings: readonly Listing[], text: string): string[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);

  return listings
    .filter(({ searched }) => words.every((word) => searched.includes(word)))
    .map(({ key }) => key);
}

function matches(agent: Agent, query: RosterQuery, presence: Presence, needsYou: boolean): boolean {
  const present = query.presence === 'live' ? isLive(presence) : presence === query.presence;

  return (
    (!query.presence || present) &&
    (!query.needs || (query.needs === 'you' && needsYou)) &&
    (!query.source || agent.source === query.source) &&
    (!query.directory || agent.directory?.state === query.directory) &&
    (!query.mark || agent.marks.some(({ kind }) => kind === query.mark))
  );
}

/** The live states share a rank, so that a session does not change places at every turn. */
const PRESENCE_RANKS: Record<Presence, number> = {
  online: 2,
  active: 2,
  waiting: 2,
  stale: 3,
  idle: 4,
  unknown: 5,
  offline: 6,
  ended: 6,
};

const DIRECTORY_ORDER = ['needs-agent', 'name-match', 'unknown', 'linked', undefined];

/** Sorts after any text. */
const LAST = '\uffff';

function rankOf(
  agent: Agent,
  sort: SortKey,
  presence: Presence,
  needsYou: boolean,
): number | string {
  switch (sort) {
    case 'state': {
      if (needsYou) return 0;

      const needsAgent = agent.directory?.state === 'needs-agent' && presence !== 'offline';
      return needsAgent || holdUpOf(agent, presence) ? 1 : PRESENCE_RANKS[presence];
    }
    case 'name':
      return textsOf(agent).sortName;
    case 'directory':
      return DIRECTORY_ORDER.indexOf(agent.directory?.state);
    case 'doing':
      return agent.doing?.toLowerCase() ?? LAST;
    case 'seen':
      return -(agent.lastSeenAt ?? -Infinity);
  }
}

function compare<Value extends number | string>(one: Value, other: Value): number {
  return one < other ? -1 : Number(one > other);
}

interface Texts {
  searched: string;
  sortName: string;
}

/** Rows are replaced, never altered, so only those that have changed are prepared again. */
const prepared = new WeakMap<Agent, Texts>();

function textsOf(agent: Agent): Texts {
  let texts = prepared.get(agent);

  if (!texts) {
    const { id, name, kind, project, doing, capabilities, marks, directory } = agent;
    const labels = marks.map(({ label }) => label);
    const searched = [
      id,
      name,
      kind,
      project,
      agent.whereabouts,
      doing,
      directory?.claimedId,
      capabilities,
      labels,
    ];

    // Padded so that worker-9 precedes worker-10, which a collator would do far more slowly.
    const padded = name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));

    texts = { searched: searched.join('\n').toLowerCase(), sortName: `${padded}\n${agent.key}` };
    prepared.set(agent, texts);
  }

  return texts;
}
