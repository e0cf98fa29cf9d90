import type { Activity } from '../../../model/activity.ts';
import type { Note, Standing } from '../../../model/thread.ts';
import { taggedIds } from '../nostr/event.ts';
import type { NostrState } from '../state/nostrState.ts';
import { firstLine, isFutureDated, type ParsedNote } from '../threads/note.ts';
import type { Audience } from '../threads/policy.ts';
import { standingOf } from '../threads/threadState.ts';
import { item } from './item.ts';

const MAX_SUMMARY_LENGTH = 200;

/** A reply repeats its parent's mentions, so a note must not be able to make ours huge. */
const MAX_MENTIONS = 50;
const MAX_QUOTES = 10;

type Position = Pick<Note, 'role' | 'threadId' | 'parentId' | 'missingParentId'>;

/** Null for a note that has nothing to do with any swarm, so far. */
export function noteRow(
  note: ParsedNote,
  audience: Audience | undefined,
  nostr: NostrState,
  now: number,
): Note | null {
  const position = positionOf(note, nostr);
  if (!position) return null;

  let standing: Standing = nostr.archive.isRetracted(note.event) ? 'retracted' : 'counted';
  if (audience) standing = standingOf(note, audience, nostr);

  return {
    ...item(note.id),
    ...position,
    author: note.author,
    at: note.at,
    futureDated: isFutureDated(note.at, now),
    type: note.type,
    text: standing === 'retracted' ? '' : note.event.content,
    standing,
    quotes: taggedIds(note.event, 'q').slice(0, MAX_QUOTES),
    mentions: mentionsOf(note),
    servedBy: nostr.archive.servedBy(note.id),
    delivery: nostr.outbox.deliveryOf(note.id),
  };
}

export function mentionsOf(note: ParsedNote): string[] {
  return taggedIds(note.event, 'p').slice(0, MAX_MENTIONS);
}

function positionOf(note: ParsedNote, nostr: NostrState): Position | null {
  const { forest } = nostr;
  const threadId = forest.threadOf(note.id);
  const outside = { threadId: null, parentId: null, missingParentId: null };

  if (note.isRoot) return { ...outside, role: 'root', threadId: note.id };

  if (threadId) {
    return {
      role: 'contribution',
      threadId,
      parentId: forest.threadOf(note.parentRef) === threadId ? note.parentRef : threadId,
      missingParentId: forest.get(note.parentRef) ? null : note.parentRef,
    };
  }

  if (nostr.isRequest(note)) return { ...outside, role: 'request' };

  const request = forest.get(note.rootRef ?? note.parentRef);
  return request && nostr.isRequest(request)
    ? { ...outside, role: 'aside', parentId: request.id }
    : null;
}

export function activityOf(
  row: Note,
  note: ParsedNote,
  nostr: NostrState,
  arrivedAt: number,
): Activity {
  const retracted = row.standing === 'retracted';
  const flags = [
    ...(row.standing === 'counted' ? [] : [row.standing]),
    ...(row.futureDated ? ['future-dated'] : []),
  ];

  return {
    ...item(row.id),
    // A date in the future would pin the note to the top of the feed.
    at: row.futureDated ? arrivedAt : row.at,
    actor: nostr.party(row.author),
    type: row.role === 'root' || row.role === 'request' ? row.role : (row.type ?? 'reply'),
    summary: retracted ? 'Retracted by its author' : firstLine(row.text, MAX_SUMMARY_LENGTH),
    project: null,
    thread: row.threadId ?? nostr.rootsOn(row.parentId ?? row.id)[0]?.id ?? null,
    failed: false,
    shape: 'nostr',
    flags,
    evidence: [],
    original: JSON.stringify(retracted ? { ...note.event, content: '' } : note.event),
  };
}
