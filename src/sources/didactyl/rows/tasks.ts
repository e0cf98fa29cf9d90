import { keyOf } from '../../../model/item.ts';
import type { Task, TaskStatus, TaskStep } from '../../../model/task.ts';
import type { Part, Thread } from '../../../model/thread.ts';
import type { NostrState } from '../state/nostrState.ts';
import { byDate, firstLine, type ParsedNote } from '../threads/note.ts';
import { type PartWork, stateOfPart } from '../threads/parts.ts';
import type { ThreadState } from '../threads/threadState.ts';
import { item, threadPlace } from './item.ts';

const MAX_STEPS = 10;
const MAX_STEP_NOTE_LENGTH = 200;

type Status = Pick<Task, 'status' | 'reason'>;

const PART_STATUS: Record<Part['state'], Status> = {
  unclaimed: { status: 'ready', reason: 'Nobody has claimed it.' },
  active: { status: 'started', reason: null },
  stale: { status: 'blocked', reason: 'Whoever claimed it has gone quiet.' },
  finished: {
    status: 'completed',
    reason: 'A result was posted. Only its author says that it is right.',
  },
};

/** A task for the thread, and under it one for each part. */
export function taskRows(thread: Thread, threadState: ThreadState, nostr: NostrState): Task[] {
  if (thread.standing === 'set-aside' || !nostr.isPublic(threadState.root)) return [];

  function step(note: ParsedNote | undefined, label: string, status: TaskStatus): TaskStep[] {
    if (!note) return [];

    const retracted = nostr.archive.isRetracted(note.event);
    const text = retracted ? null : firstLine(note.event.content, MAX_STEP_NOTE_LENGTH);
    const by = nostr.party(note.author);

    return [{ id: note.id, at: note.at, status, label, by, note: text, proof: [], failed: false }];
  }

  const shared = {
    dependsOnKeys: [],
    project: null,
    thread: thread.id,
    gates: [],
    command: null,
    place: threadPlace(thread.id),
  };

  function partTask(part: PartWork): Task {
    const notes = [...part.claims.map((entry) => entry.note), ...part.results].sort(byDate);
    const working = part.claims.find((entry) => entry.state === 'active') ?? part.claims[0];
    const holder = [...part.results][0] ?? working?.note;

    const steps = notes
      .slice(-MAX_STEPS)
      .flatMap((note) =>
        note.type === 'claim'
          ? step(note, 'Claimed', 'started')
          : step(note, 'Result', 'completed'),
      );

    return {
      ...item(`${thread.id}:${part.id}`),
      ...shared,
      ...PART_STATUS[stateOfPart(part)],
      title: part.subtask
        ? `Part ${part.subtask.key}`
        : firstLine(part.origin.event.content, MAX_STEP_NOTE_LENGTH),
      requester: nostr.party(thread.author),
      assignee: holder ? nostr.party(holder.author) : null,
      parentKey: thread.key,
      openedAt: part.origin.at,
      updatedAt: (notes.at(-1) ?? part.origin).at,
      steps,
      omittedSteps: notes.length - steps.length,
      facts: factsOf(part),
    };
  }

  const syntheses = threadState.syntheses.slice(-MAX_STEPS);
  const acceptance = nostr.forest.get(threadState.accepted?.noteId ?? null);

  const threadTask: Task = {
    ...item(thread.id),
    ...shared,
    ...statusOf(thread, threadState),
    title: thread.title,
    requester: nostr.party(thread.owner),
    assignee: nostr.party(thread.author),
    parentKey:
      thread.anchor === 'side' && thread.targetId ? keyOf('didactyl', thread.targetId) : null,
    openedAt: threadState.root.at,
    updatedAt: thread.lastActivityAt,
    steps: [
      ...step(threadState.root, 'Thread started', 'ready'),
      ...syntheses.flatMap((note) => step(note, 'Synthesis', 'review')),
      ...step(acceptance, 'Accepted', 'completed'),
    ].sort((a, b) => a.at - b.at),
    omittedSteps: threadState.syntheses.length - syntheses.length,
    facts: [{ label: 'Notes', value: String(thread.noteCount) }],
  };

  return [threadTask, ...threadState.board.parts.map(partTask)];
}

/** Only an acceptance completes a thread. */
function statusOf(thread: Thread, { accepted, syntheses, counted }: ThreadState): Status {
  if (thread.standing === 'retracted')
    return { status: 'canceled', reason: 'Its root was retracted.' };
  if (accepted) return { status: 'completed', reason: 'An answer was accepted.' };
  if (thread.openQuestions > 0)
    return { status: 'blocked', reason: 'A worker has asked a question.' };
  if (syntheses.length > 0) return { status: 'review', reason: 'No synthesis has been accepted.' };

  return { status: counted.length > 0 ? 'started' : 'ready', reason: null };
}

function factsOf({ subtask, claims }: PartWork): Task['facts'] {
  const facts: Task['facts'] = [];

  if (subtask) {
    const warning = subtask.inferred ? 'Inferred from the wording of the notes.' : undefined;
    facts.push({ label: 'Subtask', value: subtask.key, mono: true, warning });
  }
  if (claims.some((entry) => entry.contested)) {
    facts.push({ label: 'Claims', value: 'Contested', warning: 'Several workers claimed it.' });
  }
  return facts;
}
