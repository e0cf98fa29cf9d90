import type { ActivityWindow } from '../model/activity.ts';
import type { Rows, TableName } from '../model/board.ts';
import type { Config } from '../model/config.ts';
import type { SourceId } from '../model/item.ts';
import type { Gap } from '../model/link.ts';
import type { Credential } from '../model/source.ts';

/** What passes between a tab and the engine. */

/** A tab can look at the present and at one moment of the past. */
export type ViewMode = 'live' | 'past';

export type Credentials = Partial<Record<SourceId, Credential>>;

export interface Setup {
  config: Config;
  baseUrl: string;
  credentials: Credentials;
  retentionHours: number;
}

export interface Patch<Row> {
  /** `put` is the whole table. */
  whole: boolean;
  put: Row[];
  removed: string[];
}

export type Patches<Names extends TableName = TableName> = { [Name in Names]?: Patch<Rows[Name]> };

export interface Update {
  tables: Patches;
  /** By the id that the tab gave its query. */
  windows: Map<string, ActivityWindow>;
}

export interface StorageStatus {
  entries: number;
  characters: number;
  oldestAt: number | null;
  /** Stored entries that could not be read back. */
  unreadable: number;
  /** Why the journal is not being kept, if it is not. */
  problem: string | null;
}

export interface EngineStatus {
  credentials: Credentials;
  storage: StorageStatus;
  /** Goes up whenever a journal is erased or the signed-in user changes. */
  generation: number;
}

/** Each promise settles once the tab is ready for more. */
export interface TabListener {
  update(mode: ViewMode, update: Update): Promise<void>;
  status(status: EngineStatus): Promise<void>;
}

export interface Attention {
  visible: boolean;
  focused: boolean;
}

/** What can be scrubbed through. */
export interface ReplaySpan {
  from: number;
  to: number;
  /** Entries that could not be read, and so are missing from what is shown. */
  unreadable: number;
  /** Nostr notes in a recording whose signatures cannot be checked, since they were masked. */
  unverified: number;
  /** Entries in equal parts of the span, to show where things happened. */
  density: number[];
  gaps: ReplayGap[];
}

/** The part of a gap that lies within a span, with its source's name. */
export interface ReplayGap extends Gap {
  source: string;
}

export type ReplayOutcome = { ok: true; span: ReplaySpan } | { ok: false; reason: string };
