import type { Board } from '../../model/board.ts';
import type { Arrival, Span } from '../../model/excerpt.ts';
import { currentDecisions, LATE_MS, momentAt } from '../kit/excerpt.ts';
import type { Input } from './inputs.ts';
import { isNote, KIND, type NostrEvent, taggedIds } from './nostr/event.ts';
import { DidactylReducer } from './reducer.ts';
import { deletionTargets } from './state/archive.ts';
import type { NostrState } from './state/nostrState.ts';

/**
 * A note is signed, so it is kept whole or not at all, and a thread is read from all its notes. A
 * span keeps the threads that are written to in it or that wait on a person, and their authors'
 * profiles. A relay sends old notes whenever a page connects, so a note's own date counts too.
 */
export function excerpt(inputs: Arrival<Input>[], { from, to, config }: Span): Arrival<Input>[] {
  const earlier = inputs.filter(({ at }) => at < from);

  const create = (board: Board): DidactylReducer => new DidactylReducer(config, board);
  const start = momentAt(from, earlier, create);
  const end = momentAt(to, inputs, create);
  const { nostr } = end.reducer;

  const written = inputs.flatMap(({ at, input }) => {
    const isNew = 'event' in input && at >= from && input.event.created_at * 1000 >= from - LATE_MS;
    return isNew ? input.event : [];
  });

  const asked = currentDecisions(start.board, end.board, from).map(({ id }) => id);
  const touched = [...asked, ...written.flatMap((event) => [event.id, ...deletionTargets(event)])];

  const topicOf = topicsIn(nostr);
  const topics = new Set(touched.map(topicOf));
  const isCurrent = (id: string): boolean => topics.has(topicOf(id));

  const notes = nostr.archive.all().filter((event) => isNote(event) && isCurrent(event.id));
  const people = new Set(notes.flatMap((note) => [note.pubkey, ...taggedIds(note, 'p')]));

  function isNeeded(event: NostrEvent): boolean {
    if (isCurrent(event.id) || deletionTargets(event).some(isCurrent)) return true;

    const { kind, pubkey } = event;
    const matters =
      kind === KIND.follows ? nostr.trustAnchors.includes(pubkey) : people.has(pubkey);
    const versions = [start.reducer.nostr, nostr].map(({ archive }) =>
      archive.newest(kind, pubkey),
    );

    return matters && versions.some((version) => version?.id === event.id);
  }

  return inputs.filter(({ at, input }) => {
    if (input.type === 'setting') {
      const { change } = input;
      const rootId = 'rootId' in change ? change.rootId : undefined;

      return (at >= from || start.reducer.mustKeep(input)) && (!rootId || isCurrent(rootId));
    }

    if ('event' in input) return isNeeded(input.event);

    const event = nostr.archive.get(input.id);
    return event ? isNeeded(event) : isCurrent(input.id);
  });
}

/** Gives one id to a request, the threads that take it up, their side threads, and its replies. */
function topicsIn({ forest }: NostrState): (id: string) => string {
  const families = new Map<string, string>();

  return (id) => {
    const threadId = forest.threadOf(id);
    const note = forest.get(threadId === undefined ? id : forest.familyOf(threadId, families));

    if (threadId !== undefined) return note?.parentRef ?? note?.id ?? id;
    return note?.rootRef ?? note?.parentRef ?? id;
  };
}
