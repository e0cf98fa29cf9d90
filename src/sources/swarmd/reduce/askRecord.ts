import type { AnswerStep, Ask, GivenAnswer } from '../inputs.ts';
import type { Call } from './calls.ts';

export interface Resolution {
  state: 'approved' | 'denied' | 'answered' | 'terminal' | 'withdrawn';
  at: number;
  by: string | null;
  reason: string | null;
}

export interface OurAnswer extends GivenAnswer {
  at: number;
  step: AnswerStep | 'sending';
  detail: string | null;
}

/** All that is known of one ask, from the list, the stream and ourselves, in any order. */
export interface AskRecord {
  ref: string;
  /** Its row's id, which unlike `ref` is not used again by a new database. */
  rowId: string;
  arrivedAt: number;
  /** As the daemon last listed it. Only a listed ask is ever open. */
  listed: Ask | null;
  /** As the stream announced it, perhaps cut short. History falls back on this. */
  announced: Ask | null;
  call: Call | null;
  /** It came from the journal, and no poll has confirmed it since. */
  restored: boolean;
  /** It left the list when the daemon's newest event was `seq`, which we may have yet to read. */
  unlisted: { seq: number; at: number; caughtUp: boolean } | null;
  resolution: Resolution | null;
  /** When the call that was approved finished. */
  completedAt: number | null;
  answer: OurAnswer | null;
  /** The ask that bore this id before it. */
  earlier: AskRecord | null;
  /** A later ask has taken its id. */
  isReplaced: boolean;
}

/** The initial fields of a new record. */
export const EMPTY_RECORD = {
  listed: null,
  announced: null,
  call: null,
  restored: false,
  unlisted: null,
  resolution: null,
  completedAt: null,
  answer: null,
  earlier: null,
  isReplaced: false,
} satisfies Partial<AskRecord>;
