import type { Decision, Delivery } from '../../../model/decision.ts';
import { decisionRow } from '../../../model/decisionRow.ts';
import { keyOf } from '../../../model/item.ts';
import type { NoteDelivery } from '../../../model/thread.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import { replyDraft } from '../nostr/drafts.ts';
import type { NostrState } from '../state/nostrState.ts';
import { Groups } from '../threads/groups.ts';
import { firstLine, type ParsedNote } from '../threads/note.ts';
import { standingOf, type ThreadState } from '../threads/threadState.ts';
import { item, threadPlace } from './item.ts';
import { mentionsOf } from './note.ts';
import { titleOf } from './thread.ts';

const MAX_TITLE_LENGTH = 120;

/** A decision for each question by a worker. It is open until someone else replies to it. */
export function questionRows(
  threadState: ThreadState,
  nostr: NostrState,
  arrivalOf: (id: string) => number | undefined,
  now: number,
): Decision[] {
  const { audience, root } = threadState;
  const { viewer, relays } = nostr.settings.current;

  const questions = threadState.notes.filter(
    (note) =>
      note.type === 'question' &&
      note.author !== viewer &&
      !audience.isLead(note.author) &&
      audience.admits(note.author),
  );
  if (questions.length === 0) return [];

  const replies = Groups.of(threadState.notes, (note) => note.parentRef);
  const title = titleOf(threadState);

  return questions.map((question) => {
    const answers = replies.list(question.id).filter((note) => note.author !== question.author);
    const answer = answers.find(
      (note) => nostr.isPublic(note) && standingOf(note, audience, nostr) === 'counted',
    );
    const ours = answers
      .filter((note) => !nostr.archive.isRetracted(note.event))
      .flatMap((note) => nostr.outbox.deliveryOf(note.id) ?? []);
    const latest = ours.sort((a, b) => a.queuedAt - b.queuedAt).at(-1);

    const retracted = nostr.archive.isRetracted(question.event);
    const text = retracted ? 'The worker retracted this question.' : question.event.content;
    const state = stateOf(retracted, answer, threadState);
    const open = state === 'pending';

    const parent = { id: question.id, author: question.author, mentions: mentionsOf(question) };

    return decisionRow({
      ...item(question.id),
      origin: 'nostr',
      kind: 'question',
      state,
      open,
      revision: question.id,
      title: firstLine(text, MAX_TITLE_LENGTH) || 'A question with no text',
      asker: nostr.party(question.author),
      facts: [{ label: 'Thread', value: title }],
      exhibits: [{ kind: 'text', label: 'Question', text, clipped: false }],
      askedAt: Math.min(question.at, arrivalOf(question.id) ?? Infinity),
      arrivedAt: arrivalOf(question.id) ?? question.at,
      choices: open ? ['reply'] : [],
      caveats: [
        `Your reply is a public note on ${relays.join(', ')}. It cannot be recalled.`,
        'It is signed with the key chosen in Threads: your Nostr extension’s, or else a throwaway key.',
      ],
      waitingAgentKeys: open ? [keyOf('didactyl', question.author)] : [],
      taskKey: keyOf('didactyl', root.id),
      thread: root.id,
      place: threadPlace(root.id, question.id),
      delivery: latest ? deliveryOf(latest, now) : null,
      ruling: answer ? rulingOf(answer, nostr) : null,
      toSign: replyDraft('', { rootId: root.id, parent, relay: relays[0] ?? '' }),
    });
  });
}

function stateOf(
  retracted: boolean,
  answer: ParsedNote | undefined,
  { accepted, rootStanding }: ThreadState,
): Decision['state'] {
  if (answer) return 'answered';
  if (retracted || rootStanding === 'retracted') return 'withdrawn';

  // With the problem accepted as solved, nobody is waiting any more.
  return accepted ? 'expired' : 'pending';
}

function rulingOf(answer: ParsedNote, nostr: NostrState): Decision['ruling'] {
  return {
    by: nostr.party(answer.author).name,
    // The key is proven by the signature, but the name is its holder's own choice.
    basis: 'unverified',
    at: answer.at,
    reason: answer.event.content,
    proof: null,
  };
}

function deliveryOf({ state, queuedAt, relays }: NoteDelivery, now: number): Delivery {
  const states: Record<NoteDelivery['state'], Delivery['state']> = {
    queued: now >= ackDeadline(queuedAt) ? 'unconfirmed' : 'sending',
    'relay-accepted': 'accepted',
    'peer-observed': 'completed',
    rejected: 'refused',
  };
  const refusals = relays.flatMap(({ url, reason }) =>
    reason === null ? [] : `${url}: ${reason}`,
  );

  return {
    state: states[state],
    choice: 'reply',
    at: queuedAt,
    detail: refusals.join('; ') || null,
  };
}
