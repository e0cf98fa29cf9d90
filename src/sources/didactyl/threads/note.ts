import { SWARM_HASHTAG } from '../nostr/drafts.ts';
import { HEX_ID, KIND, type NostrEvent, taggedIds, tagValue, tagValues } from '../nostr/event.ts';
import { type Subtask, subtasksOf } from './subtasks.ts';

/** A note dated further ahead than this is shown and counted, but is no sign of life. */
const FUTURE_TOLERANCE_MS = 900_000;

/** The last moment that a `Date` can hold. Authors may write any safe integer. */
const LATEST_DATE_MS = 8.64e15;

/** A note or a comment, with all that can be read from it alone. */
export interface ParsedNote {
  event: NostrEvent;
  id: string;
  author: string;
  at: number;
  isRoot: boolean;
  /** Written by a swarm-aware client, so its `root` marker can be trusted. */
  swarmAware: boolean;
  type: string | null;
  rootRef: string | null;
  parentRef: string | null;
  /** Of a claim or a result. Empty if it does not say what it covers. */
  subtasks: Subtask[];
}

export function parseNote(event: NostrEvent): ParsedNote {
  const type = tagValue(event, 'swarm-type')?.trim().toLowerCase() || null;

  return {
    event,
    id: event.id,
    author: event.pubkey,
    at: Math.min(event.created_at * 1000, LATEST_DATE_MS),
    isRoot: tagValues(event, 'swarm').includes('root'),
    swarmAware: type !== null || tagValues(event, 't').includes(SWARM_HASHTAG),
    type,
    ...(event.kind === KIND.comment ? commentReferences(event) : references(event)),
    subtasks: type === 'claim' || type === 'result' ? subtasksOf(event) : [],
  };
}

/** NIP-22: `E` names the root and `e` the parent. */
function commentReferences(event: NostrEvent): Pick<ParsedNote, 'rootRef' | 'parentRef'> {
  const rootRef = taggedIds(event, 'E')[0] ?? null;
  return { rootRef, parentRef: taggedIds(event, 'e')[0] ?? rootRef };
}

/** NIP-10: marked tags if there are any, else the deprecated form that goes by position. */
function references(event: NostrEvent): Pick<ParsedNote, 'rootRef' | 'parentRef'> {
  const tags = event.tags.filter(
    ([name, id = '', , marker]) => name === 'e' && marker !== 'mention' && HEX_ID.test(id),
  );
  const marked = (marker: string): string | null =>
    tags.find((tag) => tag[3] === marker)?.[1] ?? null;

  const rootRef = marked('root');
  const parentRef = marked('reply') ?? rootRef;
  if (parentRef) return { rootRef, parentRef };

  return { rootRef: tags[0]?.[1] ?? null, parentRef: tags.at(-1)?.[1] ?? null };
}

/** Stable, not causal: notes often share a second, and clocks disagree. */
export function byDate(a: ParsedNote, b: ParsedNote): number {
  return a.event.created_at - b.event.created_at || (a.id < b.id ? -1 : 1);
}

/** The moment from which a note's date is no longer too far ahead to believe. */
export function believableFrom(at: number): number {
  return at - FUTURE_TOLERANCE_MS;
}

export function isFutureDated(at: number, now: number): boolean {
  return now < believableFrom(at);
}

export function firstLine(text: string, maxLength: number): string {
  const line = text.trim().split(/\r?\n/, 1)[0] ?? '';

  // Cut by code point, so that an emoji is never halved.
  return line.length <= maxLength
    ? line
    : [...line.slice(0, maxLength * 2)].slice(0, maxLength).join('');
}
