import type { Filter } from 'nostr-tools/filter';
import { SWARM_HASHTAG } from '../nostr/drafts.ts';
import { KIND } from '../nostr/event.ts';
import type { NostrState } from '../state/nostrState.ts';
import type { ParsedNote } from '../threads/note.ts';

/** How many threads and notes are followed besides those open in a tab, newest first. */
const FOLLOWED_THREADS = 200;
const FOLLOWED_NOTES = 400;
const MAX_MISSING = 1000;
const MAX_PEOPLE = 2000;

const REPLY_KINDS = [KIND.note, KIND.comment, KIND.deletion];

/** Something to ask each relay for: a filter, with one list of values left open. */
export interface Interest {
  name: string;
  filter(values: string[]): Filter;
  /** The kinds to listen for, where they differ from those whose history is read. */
  liveKinds?: number[];
  /** After a reconnect, only recent history is read again. Other interests are read in full. */
  resumes?: boolean;
  /** Most wanted first. */
  values: string[];
}

/** What is worth asking for, given what is known and which threads people are looking at. */
export function interestsOf(nostr: NostrState, watched: string[]): Interest[] {
  const { forest, settings } = nostr;
  const newestFirst = (a: ParsedNote, b: ParsedNote): number => b.at - a.at;

  const opened = new Set(
    watched.flatMap((id) => [...forest.branchFrom(forest.familyOf(forest.threadOf(id) ?? id))]),
  );
  const placed = [...forest.all()].filter((note) => forest.threadOf(note.id)).sort(newestFirst);
  const isOpen = (note: ParsedNote): boolean => opened.has(forest.threadOf(note.id) ?? '');

  const recent = new Set(placed.flatMap((note) => forest.threadOf(note.id) ?? []));
  const threads = [...opened, ...[...recent].slice(0, FOLLOWED_THREADS)];
  const requests = threads.flatMap((id) => forest.get(forest.get(id)?.parentRef ?? null) ?? []);
  const requestIds = new Set(requests.map(({ id }) => id));
  const roots = distinct([...opened, ...requestIds, ...threads]);

  const replies = placed.filter((note) => !note.isRoot);
  const notes = [...replies.filter(isOpen), ...replies.slice(0, FOLLOWED_NOTES)];

  // A relay may send unrelated notes. Their ancestors are not fetched.
  const concernsUs = (note: ParsedNote): boolean =>
    note.swarmAware || forest.threadOf(note.id) !== undefined || requestIds.has(note.rootRef ?? '');
  const missing = forest.missing().filter((id) => [...forest.referrersOf(id)].some(concernsUs));

  const people = distinct([
    ...nostr.trustAnchors,
    ...settings.current.queens,
    ...[...requests, ...placed].map((note) => note.author),
    ...nostr.followed,
  ]);

  return [
    {
      name: 'swarms',
      filter: (tags) => ({ kinds: [KIND.note], '#t': tags }),
      values: [SWARM_HASHTAG],
      resumes: true,
    },
    {
      // A request has no tags at all, so it can be found only by its author.
      name: 'requests',
      filter: (authors) => ({ kinds: [KIND.note], authors }),
      values: settings.current.admins,
      resumes: true,
    },
    {
      // People's clients leave out the hashtag, and often mark the request as their root.
      name: 'threads',
      filter: (ids) => ({ kinds: REPLY_KINDS, '#e': ids }),
      values: roots,
    },
    {
      // A comment's `e` tag names only its parent.
      name: 'comments',
      filter: (ids) => ({ kinds: [KIND.comment], '#E': ids }),
      values: roots,
    },
    {
      // Deletions, and replies that name only their parent.
      name: 'notes',
      filter: (ids) => ({ kinds: REPLY_KINDS, '#e': ids }),
      values: distinct(notes.map(({ id }) => id)),
    },
    {
      name: 'missing',
      filter: (ids) => ({ ids }),
      values: distinct([...watched.filter((id) => !forest.get(id)), ...missing]).slice(
        0,
        MAX_MISSING,
      ),
    },
    {
      name: 'people',
      filter: (authors) => ({ kinds: [KIND.profile, KIND.relayList], authors }),
      liveKinds: [KIND.profile, KIND.relayList, KIND.deletion],
      values: people.slice(0, MAX_PEOPLE),
    },
    {
      name: 'follows',
      filter: (authors) => ({ kinds: [KIND.follows], authors }),
      values: nostr.trustAnchors,
    },
  ];
}

function distinct(values: string[]): string[] {
  return [...new Set(values)];
}
