import type { Item } from './item.ts';

// Within these rows, notes are named by event id and people by public key, both in hex.

export const POLICIES = ['open', 'wot', 'roster'] as const;

/** Whose notes count. It is the reader's filter, and keeps nobody from posting. */
export type Policy = (typeof POLICIES)[number];

export type Standing = 'counted' | 'set-aside' | 'retracted';

/** What a thread's root points at: nothing, a request, another thread, or a note not yet seen. */
export type Anchor = 'none' | 'request' | 'side' | 'unresolved';

/** How far a note written on this console has come. */
export interface NoteDelivery {
  state: 'queued' | 'relay-accepted' | 'peer-observed' | 'rejected';
  queuedAt: number;
  relays: { url: string; state: 'waiting' | 'accepted' | 'refused'; reason: string | null }[];
}

export interface Note extends Item {
  /** `aside` is a reply to a request that belongs to none of its threads. */
  role: 'root' | 'contribution' | 'request' | 'aside';
  threadId: string | null;
  /** The note that it hangs under. */
  parentId: string | null;
  /** The note that it answers, while no relay has served that note. */
  missingParentId: string | null;
  author: string;
  /** The author's own word. */
  at: number;
  futureDated: boolean;
  type: string | null;
  /** Empty once retracted. */
  text: string;
  standing: Standing;
  /** Notes that it cites without answering them. */
  quotes: string[];
  /** The people that it notifies, whom a reply notifies too. */
  mentions: string[];
  servedBy: string[];
  delivery: NoteDelivery | null;
}

export type ClaimState = 'finished' | 'done-by-other' | 'stale' | 'active';

export interface PartClaim {
  noteId: string;
  author: string;
  state: ClaimState;
  /** Someone else has claimed the same work. */
  contested: boolean;
  /** The claimant's newest note in the thread. */
  heardAt: number | null;
}

export interface Review {
  noteId: string;
  author: string;
  targetId: string;
  verdict: 'ok' | 'reject';
}

/** A note and who wrote it. */
export interface Byline {
  noteId: string;
  author: string;
}

/** One piece of a divided problem. */
export interface Part {
  id: string;
  /** Null for a claim that does not say what it covers. */
  subtask: string | null;
  /** Guessed from prose, as opposed to stated in a tag. */
  inferred: boolean;
  state: 'unclaimed' | 'active' | 'stale' | 'finished';
  contested: boolean;
  claims: PartClaim[];
  results: Byline[];
  /** How many more claims and results it has than are listed. */
  omitted: number;
}

export interface Synthesis extends Byline {
  /** Null without a known answer. */
  correct: boolean | null;
}

/** Three kinds of done. None implies the next. */
export interface Completion {
  /** How many results and syntheses there are. Each is only its author's word. */
  finished: number;
  reviews: Review[];
  accepted: (Byline & { targetId: string }) | null;
}

export const CRITERIA = [
  'queenReacts',
  'workersSee',
  'workDivided',
  'resultsPosted',
  'converges',
  'answerCorrect',
  'noDuplicateWork',
] as const;

export type CriterionKey = (typeof CRITERIA)[number];

export interface Criterion {
  result: 'pass' | 'fail' | 'unknown';
  /** Why, as a sentence. */
  reason: string;
  /** The first of the notes behind the result, and how many there are in all. */
  noteIds: string[];
  noteCount: number;
}

export type Scorecard = Record<CriterionKey, Criterion>;

export interface Participant {
  author: string;
  role: 'lead' | 'worker' | 'other';
  notes: number;
  claims: number;
  results: number;
  syntheses: number;
}

/** A conversation in which a swarm works on one request. Its id is its root's. */
export interface Thread extends Item {
  title: string;
  author: string;
  standing: Standing;
  /** How far its root has come, if it was written on this console. */
  delivery: NoteDelivery['state'] | null;
  anchor: Anchor;
  /** The request, the parent thread's root, or the note that is still missing. */
  targetId: string | null;
  /** The top-level thread, whose policy covers this one. */
  familyId: string;
  /** Who, besides an admin, can accept an answer. */
  owner: string;
  policy: Policy;
  /** What the viewer chose for this thread alone. */
  chosenPolicy: Policy | null;
  declaredPolicy: Policy;
  members: string[];
  /** Null while every note is dated in the future. */
  lastActivityAt: number | null;
  /** Recently written to and not accepted, so what is missing may still come. */
  active: boolean;
  noteCount: number;
  setAsideCount: number;
  openQuestions: number;
  participants: Participant[];
  parts: Part[];
  syntheses: Synthesis[];
  synthesesDisagree: boolean;
  completion: Completion;
  /** How many entries the lists above leave out. Scores take in all of them. */
  omitted: { participants: number; subtasks: number; syntheses: number; reviews: number };
  knownAnswer: string | null;
  /** Null for a side thread. */
  score: Scorecard | null;
  /** Answered by one worker with nothing to divide, so three criteria cannot pass. */
  smokeTest: boolean;
  /** Relays that its notes and authors mention. None is connected to without approval. */
  relayHints: string[];
}

/** Everything but the key is what its holder says about themselves. */
export interface Profile extends Item {
  name: string | null;
  about: string | null;
  agent: boolean;
  specialties: string[];
  nip05: string | null;
  threadCount: number;
  /** The viewer or an admin follows this key. */
  followed: boolean;
}

export const KEY_LISTS = ['admins', 'queens', 'trusted', 'roster'] as const;

export type KeyList = (typeof KEY_LISTS)[number];

/** The configuration with the viewer's own changes applied. Its table has this one row. */
export interface ThreadSettings extends Item, Record<KeyList, string[]> {
  viewer: string | null;
  policyOverride: Policy | null;
  staleAfterSeconds: number;
  relays: string[];
  /** The keys and relays that come from the configuration, which the page cannot remove. */
  configured: Record<KeyList | 'relays', string[]>;
}

export const THREAD_SETTINGS_KEY = 'didactyl:settings';

export type SettingChange =
  | { name: 'viewer'; value: string | null }
  /** Without a `rootId`, it is for every thread that has no choice of its own. */
  | { name: 'policy'; rootId?: string; value: Policy | null }
  | { name: 'answer'; rootId: string; value: string }
  | { name: KeyList | 'relays'; entry: string; listed: boolean };

/** `signed` is an event that the page signed. No secret key ever reaches the engine. */
export type ThreadAction =
  | { type: 'publish-note'; signed: unknown }
  /** For a note that every relay refused. */
  | { type: 'retry-note' | 'discard-note'; noteId: string }
  | { type: 'authenticate-relay'; url: string; signed: unknown }
  /** Fetches everything about a thread, where others get only their recent notes followed up. */
  | { type: 'watch-thread'; rootId: string }
  | { type: 'change-thread-setting'; change: SettingChange };
