import type { Item, Party, SourceId } from './item.ts';

/** One line of the feed. */
export interface ActivityRow extends Item {
  at: number;
  actor: Party;
  /** The protocol's word for the event, without its namespace: "deploy.requested". */
  type: string;
  /** The event as a sentence. */
  summary: string;
  project: string | null;
  thread: string | null;
  failed: boolean;
}

export interface Activity extends ActivityRow {
  /** The form in which it came: "v0.1", "legacy". */
  shape: string;
  flags: string[];
  /** Links, object references or notes that were offered as evidence. */
  evidence: string[];
  /** The event as it came, less its secrets, as JSON text. Text is the cheapest form to hold. */
  original: string;
}

/** Every field that is set must match. */
export interface ActivityFilter {
  source?: SourceId;
  /** A fleet key, or an actor's name. */
  agent?: string;
  project?: string;
  /** A whole type, or its first parts: "deploy" matches "deploy.requested". */
  type?: string;
  thread?: string;
  from?: number;
  to?: number;
  failedOnly?: boolean;
  withoutHeartbeats?: boolean;
  /** Words that must all occur, in any case, in the row or the original event. */
  text?: string;
  /** The parameters whose values could not be read. With any, nothing matches. */
  unknown?: string[];
  /** Titles by fleet key, which `text` also finds. A session's first events precede its title. */
  titles?: [key: string, title: string][];
}

export interface ActivityQuery {
  filter: ActivityFilter;
  /** The window of matches to return, counted from the newest. */
  offset: number;
  limit: number;
  /** A window's `serial`. Events taken in since then are counted but not listed. */
  frozenAt?: number;
  /** Count matches in this many equal spans of time. The filter's own time range is ignored. */
  histogram?: { buckets: number; lastMs?: number };
}

export interface Histogram {
  from: number;
  bucketMs: number;
  counts: number[];
  failures: number[];
}

export interface ActivityWindow {
  offset: number;
  rows: ActivityRow[];
  /** How many events are held, how many of them are listed, and how many a freeze holds back. */
  held: number;
  matching: number;
  newer: number;
  /** Absent in a snapshot, which cannot be frozen. */
  serial?: number;
  /** The time of the oldest event held of each source that was searched. */
  reach: [SourceId, number][];
  histogram: Histogram | null;
}

/** The values that the held events offer to each filter, commonest first. */
export interface ActivityFacets {
  agents: Party[];
  projects: string[];
  types: string[];
}

/** One answer of a search of the server's log. It may be empty and yet not the last. */
export interface ActivityPage {
  /** The last to arrive comes first. */
  items: ActivityRow[];
  /** Leads to older events. Null once the whole log has been searched. */
  cursor: number | null;
  /** When the oldest entry that has been searched arrived. Null if the log is empty. */
  reachedAt: number | null;
}
