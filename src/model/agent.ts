import type { Fact, Item, Place } from './item.ts';
import type { Link } from './link.ts';

/** Each protocol's own words: the bus says the first three, the daemon the next four. */
export type Presence =
  'online' | 'stale' | 'offline' | 'active' | 'waiting' | 'idle' | 'ended' | 'unknown';

export type DirectoryState = 'linked' | 'name-match' | 'needs-agent' | 'unknown';

export interface DirectoryStanding {
  state: DirectoryState;
  /** The record id that the agent sends. */
  claimedId: string | null;
  /** The record that it is linked to or, for a name match, probably meant. */
  record: { id: string; name: string } | null;
}

/** Something that an operator should know about an agent: "Legacy envelope", "Stuck". */
export interface Mark {
  kind: string;
  label: string;
  explanation: string;
  /** A fault, as opposed to a mere trait. */
  serious: boolean;
}

export type AgentOffer = 'create-record' | 'send-command';

export interface Agent extends Item {
  name: string;
  /** What sort of thing it is: "valklaw", "claude-code", "worker". */
  kind: string | null;
  project: string | null;
  /** Whose it is and where it runs, if the server knows. */
  whereabouts?: string;
  /** As of the last evidence. Show it through `shownPresence`. */
  presence: Presence;
  lastSeenAt: number | null;
  doing: string | null;
  /** Null where the protocol has no directory. */
  directory: DirectoryStanding | null;
  marks: Mark[];
  capabilities: string[];
  /** Rows with the same family are instances of one agent. */
  family: string | null;
  /** The times of its newest events, oldest first, at most `PULSE_LENGTH`. */
  pulse: number[];
  facts: Fact[];
  offers: AgentOffer[];
  place: Place | null;
}

export const PULSE_LENGTH = 24;

/** Adds a time to a pulse, giving the same result in any order of arrival. */
export function withBeat(pulse: readonly number[], at: number): number[] {
  const position = pulse.findLastIndex((beat) => beat <= at) + 1;
  const beats = pulse.toSpliced(position, 0, at);

  return beats.length > PULSE_LENGTH ? beats.slice(1) : beats;
}

/** Three missed heartbeats at the usual pace, and the time after which real peers give up. */
export const STALE_AFTER_MS = 90_000;

/** Silence says nothing about an agent while our own link is not up, or has only just come back. */
export function shownPresence(agent: Agent, link: Link | undefined): Presence {
  if (link?.state !== 'live') return 'unknown';
  if (agent.presence !== 'stale') return agent.presence;

  const wasLiveBeforeGap =
    (link.recentGapFrom ?? Infinity) - (agent.lastSeenAt ?? 0) <= STALE_AFTER_MS;
  return wasLiveBeforeGap ? 'unknown' : 'stale';
}

export function isLive(presence: Presence): boolean {
  return presence === 'online' || presence === 'active' || presence === 'waiting';
}

/** The mark that says why a live agent is getting nowhere. */
export function holdUpOf({ marks }: Agent, presence: Presence): Mark | undefined {
  if (!isLive(presence)) return undefined;
  return marks.find(({ kind }) => kind === 'blocked' || kind === 'stuck');
}

export function agentRoute(key: string): string {
  return `/fleet/${encodeURIComponent(key)}`;
}

/** A backend's own picture of who talks to whom. Edges may name nodes that are not listed. */
export interface Topology extends Item {
  at: number;
  /** A node's id is that of its fleet row, if it has one. */
  nodes: { id: string; label: string; kind: string | null; status: string | null }[];
  edges: { from: string; to: string; label: string | null; status: string | null }[];
}
