import type { Completion, Review, Standing } from '../../../model/thread.ts';
import { tagValue } from '../nostr/event.ts';
import type { NostrState } from '../state/nostrState.ts';
import { type ClaimEntry, judgeClaims } from './claims.ts';
import type { Anchoring } from './forest.ts';
import { believableFrom, isFutureDated, type ParsedNote } from './note.ts';
import { layOutParts, type PartBoard } from './parts.ts';
import type { Audience } from './policy.ts';

/** The state of one thread, worked out from its events, the settings and the time. */
export interface ThreadState extends Anchoring {
  root: ParsedNote;
  rootStanding: Standing;
  request: ParsedNote | undefined;
  owner: string;
  audience: Audience;
  /** In order, without the root. */
  notes: ParsedNote[];
  counted: ParsedNote[];
  setAsideCount: number;
  /** The first swarm-aware note of each author who is not a lead. */
  workers: Map<string, ParsedNote>;
  workClaims: ParsedNote[];
  results: ParsedNote[];
  syntheses: ParsedNote[];
  entries: ClaimEntry[];
  board: PartBoard;
  reviews: Review[];
  accepted: Completion['accepted'];
  /** Each author's newest believable date, the root included. */
  heardAt: Map<string, number>;
  /** Whether an author has been silent here for longer than a claim stays fresh. */
  hasGoneQuiet(author: string): boolean;
  /** The first moment at which the clock alone could change any of this. */
  recheckAt: number;
}

export function standingOf(note: ParsedNote, audience: Audience, nostr: NostrState): Standing {
  if (nostr.archive.isRetracted(note.event)) return 'retracted';
  return audience.admits(note.author) ? 'counted' : 'set-aside';
}

export function readThread(
  root: ParsedNote,
  audience: Audience,
  nostr: NostrState,
  now: number,
): ThreadState {
  const { admins, staleAfterSeconds } = nostr.settings.current;
  const anchoring = nostr.forest.anchoringOf(root);
  const request = anchoring.anchor === 'request' ? nostr.forest.get(root.parentRef) : undefined;
  const owner = (request ?? root).author;

  const notes = nostr.forest.notesIn(root.id);
  const rootStanding = standingOf(root, audience, nostr);
  const standings = notes.map((note) => standingOf(note, audience, nostr));

  // Nobody has seen a note that is still in our outbox, so it does not count yet.
  const counted = notes.filter(
    (note, index) => standings[index] === 'counted' && nostr.isPublic(note),
  );

  const ofType = (type: string): ParsedNote[] => counted.filter((note) => note.type === type);
  const claims = ofType('claim');
  const results = ofType('result');
  const syntheses = ofType('synthesis');
  const finished = new Map([...results, ...syntheses].map((note) => [note.id, note]));

  const speakers = rootStanding === 'counted' ? [root, ...counted] : counted;
  const silence = measureSilence(speakers, staleAfterSeconds * 1000, now);

  const plans = claims.filter((note) => audience.isLead(note.author));
  const workClaims = claims.filter((note) => !audience.isLead(note.author));
  const entries = judgeClaims(workClaims, results, silence.hasGoneQuiet);

  const acceptances = ofType('accept').filter(
    (note) => note.author === owner || admins.includes(note.author),
  );

  return {
    ...anchoring,
    ...silence,
    root,
    rootStanding,
    request,
    owner,
    audience,
    notes,
    counted,
    setAsideCount: standings.filter((standing) => standing === 'set-aside').length,
    workers: workersAmong(counted, audience),
    workClaims,
    results,
    syntheses,
    entries,
    board: layOutParts(plans, entries, results),
    reviews: ofType('review').flatMap((note) => reviewOf(note, finished) ?? []),
    accepted: acceptances.flatMap((note) => judgementOf(note, finished) ?? []).at(-1) ?? null,
  };
}

function measureSilence(
  notes: ParsedNote[],
  staleAfterMs: number,
  now: number,
): Pick<ThreadState, 'heardAt' | 'hasGoneQuiet' | 'recheckAt'> {
  const heardAt = new Map<string, number>();
  let recheckAt = Infinity;

  for (const { author, at } of notes) {
    if (isFutureDated(at, now)) recheckAt = Math.min(recheckAt, believableFrom(at));
    else heardAt.set(author, Math.max(at, heardAt.get(author) ?? 0));
  }

  const quietFrom = (author: string): number =>
    (heardAt.get(author) ?? -Infinity) + staleAfterMs + 1;

  for (const author of heardAt.keys()) {
    if (quietFrom(author) > now) recheckAt = Math.min(recheckAt, quietFrom(author));
  }

  return { heardAt, recheckAt, hasGoneQuiet: (author) => now >= quietFrom(author) };
}

function workersAmong(counted: ParsedNote[], audience: Audience): Map<string, ParsedNote> {
  const workers = new Map<string, ParsedNote>();

  for (const note of counted) {
    const isWorker = note.swarmAware && !audience.isLead(note.author);
    if (isWorker && !workers.has(note.author)) workers.set(note.author, note);
  }
  return workers;
}

/** A review or an acceptance counts only as a direct reply to finished work of the same thread. */
function judgementOf(note: ParsedNote, finished: Map<string, ParsedNote>): Completion['accepted'] {
  const target = finished.get(note.parentRef ?? '');
  return target ? { noteId: note.id, author: note.author, targetId: target.id } : null;
}

function reviewOf(note: ParsedNote, finished: Map<string, ParsedNote>): Review | null {
  const judgement = judgementOf(note, finished);
  const verdict = tagValue(note.event, 'swarm-verdict');

  if (!judgement || finished.get(judgement.targetId)?.author === note.author) return null;
  return verdict === 'ok' || verdict === 'reject' ? { ...judgement, verdict } : null;
}
