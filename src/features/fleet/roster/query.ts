import { type Agent, isLive, type Presence, shownPresence } from '../../../model/agent.ts';
import type { Link } from '../../../model/link.ts';
import type { Waits } from '../../related/index.ts';

export const SORT_KEYS = ['state', 'name', 'directory', 'doing', 'seen'] as const;

export type SortKey = (typeof SORT_KEYS)[number];

/** What the URL asks of the roster. A blank filter matches all; an unknown value, none. */
export interface RosterQuery {
  words: string[];
  /** A presence, or `live` for any that counts as live. */
  presence: string;
  directory: string;
  source: string;
  /** A mark's kind. */
  mark: string;
  needsYou: boolean;
  sort: SortKey;
  descending: boolean;
}

/** What an agent's state depends on, besides the agent. */
export interface Surroundings {
  links: ReadonlyMap<string, Link>;
  waits: Waits;
}

export function parseRosterQuery(params: URLSearchParams): RosterQuery {
  const sort = params.get('sort') ?? '';

  return {
    words: (params.get('q') ?? '').toLowerCase().split(/\s+/).filter(Boolean),
    presence: params.get('presence') ?? '',
    directory: params.get('directory') ?? '',
    source: params.get('source') ?? '',
    mark: params.get('mark') ?? '',
    needsYou: params.get('needs') === 'you',
    sort: SORT_KEYS.find((key) => sort === key || sort === `-${key}`) ?? 'state',
    descending: sort.startsWith('-'),
  };
}

/** The keys of the agents that match, in order. Ties go by name. */
export function selectRoster(
  agents: readonly Agent[],
  query: RosterQuery,
  { links, waits }: Surroundings,
): string[] {
  const direction = query.descending ? -1 : 1;
  const chosen: { key: string; rank: number | string; name: string }[] = [];

  for (const agent of agents) {
    const presence = shownPresence(agent, links.get(agent.source));
    const needsYou = waits.agents.has(agent.key);
    if (!matches(agent, query, presence, needsYou)) continue;

    const rank = rankOf(agent, query.sort, presence, needsYou);
    chosen.push({ key: agent.key, rank, name: textsOf(agent).sortName });
  }

  return chosen
    .sort(
      (one, other) => direction * compare(one.rank, other.rank) || compare(one.name, other.name),
    )
    .map(({ key }) => key);
}

function matches(agent: Agent, query: RosterQuery, presence: Presence, needsYou: boolean): boolean {
  const present = query.presence === 'live' ? isLive(presence) : presence === query.presence;

  return (
    (!query.presence || present) &&
    (!query.needsYou || needsYou) &&
    (!query.source || agent.source === query.source) &&
    (!query.directory || agent.directory?.state === query.directory) &&
    (!query.mark || agent.marks.some(({ kind }) => kind === query.mark)) &&
    query.words.every((word) => textsOf(agent).searched.includes(word))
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
      return needsAgent ? 1 : PRESENCE_RANKS[presence];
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

/** Rows are replaced, never altered, so a keystroke prepares only those that have changed. */
const prepared = new WeakMap<Agent, Texts>();

function textsOf(agent: Agent): Texts {
  let texts = prepared.get(agent);

  if (!texts) {
    const { id, name, kind, project, doing, capabilities, marks, directory } = agent;
    const labels = marks.map(({ label }) => label);
    const searched = [id, name, kind, project, doing, directory?.claimedId, capabilities, labels];

    // Padded so that worker-9 precedes worker-10, which a collator would do far more slowly.
    const padded = name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));

    texts = { searched: searched.join('\n').toLowerCase(), sortName: `${padded}\n${agent.key}` };
    prepared.set(agent, texts);
  }

  return texts;
}
