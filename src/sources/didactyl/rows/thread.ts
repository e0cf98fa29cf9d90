import type { Byline, Part, Participant, Thread } from '../../../model/thread.ts';
import { KIND, tagValue, tagValues } from '../nostr/event.ts';
import { relayUrl } from '../nostr/identifiers.ts';
import type { NostrState } from '../state/nostrState.ts';
import { containsAnswer, disagree } from '../threads/answer.ts';
import { firstLine, type ParsedNote } from '../threads/note.ts';
import { type PartWork, stateOfPart } from '../threads/parts.ts';
import { scoreThread } from '../threads/score.ts';
import type { ThreadState } from '../threads/threadState.ts';
import { item } from './item.ts';

const MAX_TITLE_LENGTH = 200;
const FALLBACK_TITLE_LENGTH = 80;

/** A row goes to the page whole on every change, so no list in it grows with the thread. */
const MAX_LISTED = 100;
const MAX_PER_PART = 10;
const MAX_HINTS = 10;

export function titleOf({ root, rootStanding }: ThreadState): string {
  if (rootStanding === 'retracted') return 'Retracted thread';

  return (
    firstLine(tagValue(root.event, 'swarm-title') ?? '', MAX_TITLE_LENGTH) ||
    firstLine(root.event.content, FALLBACK_TITLE_LENGTH) ||
    'Untitled thread'
  );
}

export function threadRow(
  threadState: ThreadState,
  openQuestions: number,
  nostr: NostrState,
): Thread {
  const { root, audience, board, results, syntheses, reviews, accepted } = threadState;
  const { queens } = nostr.settings.current;

  const knownAnswer = nostr.settings.answerFor(root.id);
  const participants = participantsOf(threadState);
  const beyond = (list: unknown[]): number => Math.max(0, list.length - MAX_LISTED);
  const heard = [...threadState.heardAt];

  return {
    ...item(root.id),
    title: titleOf(threadState),
    author: root.author,
    standing: threadState.rootStanding,
    delivery: nostr.outbox.deliveryOf(root.id)?.state ?? null,
    anchor: threadState.anchor,
    targetId: threadState.targetId,
    familyId: audience.top.id,
    owner: threadState.owner,
    policy: audience.policy,
    chosenPolicy: nostr.settings.policyFor(audience.top.id),
    declaredPolicy: audience.declared,
    members: audience.members,
    lastActivityAt: heard.length > 0 ? heard.reduce((last, [, at]) => Math.max(last, at), 0) : null,
    active:
      !accepted &&
      nostr.isPublic(root) &&
      heard.some(([author]) => !threadState.hasGoneQuiet(author)),
    noteCount: threadState.notes.length,
    setAsideCount: threadState.setAsideCount,
    openQuestions,
    participants: participants.slice(0, MAX_LISTED),
    parts: board.parts.map((part) => partRow(part, threadState)),
    syntheses: syntheses.slice(0, MAX_LISTED).map((note) => ({
      ...byline(note),
      correct: knownAnswer === null ? null : containsAnswer(note.event.content, knownAnswer),
    })),
    synthesesDisagree: disagree(
      syntheses.map((note) => note.event.content),
      knownAnswer,
    ),
    completion: {
      finished: results.length + syntheses.length,
      reviews: reviews.slice(0, MAX_LISTED),
      accepted,
    },
    omitted: {
      participants: beyond(participants),
      subtasks: board.omitted,
      syntheses: beyond(syntheses),
      reviews: beyond(reviews),
    },
    knownAnswer,
    score: threadState.anchor === 'side' ? null : scoreThread(threadState, queens, knownAnswer),
    smokeTest: board.parts.length === 0 && results.length === 1 && syntheses.length > 0,
    relayHints: relayHintsOf(threadState, nostr),
  };
}

function byline(note: ParsedNote): Byline {
  return { noteId: note.id, author: note.author };
}

function partRow(part: PartWork, { heardAt }: ThreadState): Part {
  return {
    id: part.id,
    subtask: part.subtask?.key ?? null,
    inferred: part.subtask?.inferred ?? false,
    state: stateOfPart(part),
    contested: part.claims.some((entry) => entry.contested),
    claims: part.claims.slice(0, MAX_PER_PART).map(({ note, state, contested }) => ({
      ...byline(note),
      state,
      contested,
      heardAt: heardAt.get(note.author) ?? null,
    })),
    results: [...part.results].slice(0, MAX_PER_PART).map(byline),
    omitted:
      Math.max(0, part.claims.length - MAX_PER_PART) +
      Math.max(0, part.results.size - MAX_PER_PART),
  };
}

function participantsOf({ root, counted, audience, workers }: ThreadState): Participant[] {
  const participants = new Map<string, Participant>();

  function roleOf(author: string): Participant['role'] {
    if (audience.isLead(author)) return 'lead';
    return workers.has(author) ? 'worker' : 'other';
  }

  for (const { author, type } of [root, ...counted]) {
    let tally = participants.get(author);
    tally ??= { author, role: roleOf(author), notes: 0, claims: 0, results: 0, syntheses: 0 };
    participants.set(author, tally);

    tally.notes += 1;
    if (type === 'claim') tally.claims += 1;
    if (type === 'result') tally.results += 1;
    if (type === 'synthesis') tally.syntheses += 1;
  }
  return [...participants.values()];
}

function relayHintsOf({ root, counted, heardAt }: ThreadState, nostr: NostrState): string[] {
  const mentioned = new Set<string>();

  for (const note of [root, ...counted]) {
    for (const [name, , hint] of note.event.tags) {
      if (hint && (name === 'e' || name === 'q')) mentioned.add(hint);
    }
  }

  for (const author of heardAt.keys()) {
    const list = nostr.archive.newest(KIND.relayList, author);
    for (const url of list ? tagValues(list, 'r') : []) mentioned.add(url);
  }

  const urls = [...mentioned].slice(0, MAX_LISTED).flatMap((hint) => relayUrl(hint) ?? []);
  return [...new Set(urls)]
    .filter((url) => !nostr.settings.current.relays.includes(url))
    .slice(0, MAX_HINTS);
}
