import type { Board } from '../../../model/board.ts';
import type { Decision } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import { type Projected, Projection } from '../../../model/projection.ts';
import type { Task } from '../../../model/task.ts';
import { type Note, THREAD_SETTINGS_KEY } from '../../../model/thread.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import { isNote, KIND, type NostrEvent, taggedIds } from '../nostr/event.ts';
import { Changes, type NostrState } from '../state/nostrState.ts';
import { believableFrom, type ParsedNote } from '../threads/note.ts';
import { type Audience, audienceOf } from '../threads/policy.ts';
import { readThread } from '../threads/threadState.ts';
import { AuthorIndex } from './authorIndex.ts';
import { activityOf, noteRow } from './note.ts';
import { type Involvement, involvementsIn } from './people.ts';
import { questionRows } from './questions.ts';
import { putIfChanged, replaceRows } from './tables.ts';
import { taskRows } from './tasks.ts';
import { threadRow } from './thread.ts';

/** A line of the feed is written once, so it waits this long for its author's profile. */
const NAME_WAIT_MS = 1500;

/** What was last put on the board for one thread. */
interface Shown {
  audience: Audience;
  tasks: Task[];
  decisions: Decision[];
  involvements: Map<string, Involvement>;
}

/**
 * Keeps the board in step with what is known. A note's row is rebuilt alone. A thread is read
 * again whole, once for each publish in which it changed, however many notes came meanwhile.
 */
export class Publisher {
  readonly #nostr: NostrState;
  readonly #board: Board;
  readonly #notes: Projection<Note>;
  readonly #authors: AuthorIndex;
  readonly #shown = new Map<string, Shown>();
  readonly #recheckAt = new Map<string, number>();
  readonly #arrivals = new WeakMap<NostrEvent, number>();
  readonly #nameWaitMs: number;

  constructor(nostr: NostrState, board: Board, clockRuns: boolean) {
    this.#nameWaitMs = clockRuns ? NAME_WAIT_MS : 0;
    this.#nostr = nostr;
    this.#board = board;
    this.#notes = new Projection(board.notes, (id, now) => this.#projectNote(id, now));
    this.#authors = new AuthorIndex(nostr, board);
  }

  arrived(event: NostrEvent, at: number): void {
    this.#arrivals.set(event, at);
  }

  /** The threads with a question that waits for a person. */
  waitingThreads(): string[] {
    return [...this.#shown].flatMap(([id, { decisions }]) =>
      decisions.some((decision) => decision.open) ? id : [],
    );
  }

  holdsDecisions(familyId: string): boolean {
    const threads = [...this.#nostr.forest.branchFrom(familyId)];
    return threads.some((id) => this.#shown.get(id)?.decisions.length);
  }

  mayCloseQuestion(event: NostrEvent): boolean {
    if (!isNote(event) && event.kind !== KIND.deletion) return false;
    return taggedIds(event, 'e').some(
      (id) => this.#board.decisions.get(keyOf('didactyl', id))?.open,
    );
  }

  publish(now: number): void {
    const { changes, forest, settings } = this.#nostr;
    this.#nostr.changes = new Changes();

    if (this.#board.threadSettings.get(THREAD_SETTINGS_KEY) !== settings.current) {
      this.#board.threadSettings.put(settings.current);
    }

    for (const [id, at] of this.#recheckAt) {
      if (at <= now) changes.threads.add(id);
    }
    for (const author of changes.profiles) {
      for (const id of this.#authors.threadsOf(author)) changes.threads.add(id);
    }
    if (changes.trust) {
      for (const root of forest.roots()) changes.threads.add(root.id);
      for (const note of forest.all()) changes.notes.add(note.id);
    }

    this.#publishThreads(changes.threads, now);

    for (const id of changes.notes) this.#notes.touch(id);
    this.#notes.publish(now);
    this.#authors.publish(changes);
  }

  #publishThreads(changed: Set<string>, now: number): void {
    const { forest } = this.#nostr;
    const known = new Map<string, string>();
    const families = new Set([...changed].map((id) => forest.familyOf(id, known)));

    for (const familyId of families) {
      const top = forest.get(familyId);
      if (!top?.isRoot) {
        this.#withdraw(familyId);
        continue;
      }

      const audience = audienceOf(top, this.#nostr);

      for (const id of forest.branchFrom(familyId)) {
        const root = forest.get(id);
        const readmitted = this.#shown.get(id)?.audience.fingerprint !== audience.fingerprint;

        if (readmitted)
          for (const note of [{ id }, ...forest.notesIn(id)]) this.#notes.touch(note.id);
        if (root && (readmitted || changed.has(id))) this.#show(root, audience, now);
      }
    }
  }

  #show(root: ParsedNote, audience: Audience, now: number): void {
    const nostr = this.#nostr;
    const threadState = readThread(root, audience, nostr, now);

    const decisions = questionRows(threadState, nostr, (id) => this.#arrivalOf(id), now);
    const thread = threadRow(threadState, decisions.filter(({ open }) => open).length, nostr);
    const tasks = taskRows(thread, threadState, nostr);

    putIfChanged(this.#board.threads, thread);
    this.#replace(root.id, {
      audience,
      tasks,
      decisions,
      involvements: nostr.isPublic(root) ? involvementsIn(threadState, now) : new Map(),
    });

    const recheckAt = decisions.reduce(
      (first, { delivery }) =>
        delivery?.state === 'sending' ? Math.min(first, ackDeadline(delivery.at)) : first,
      threadState.recheckAt,
    );
    if (recheckAt < Infinity) this.#recheckAt.set(root.id, recheckAt);
    else this.#recheckAt.delete(root.id);
  }

  #withdraw(rootId: string): void {
    this.#replace(rootId, undefined);
    this.#board.threads.remove(keyOf('didactyl', rootId));
    this.#recheckAt.delete(rootId);
  }

  #replace(rootId: string, after: Shown | undefined): void {
    const before = this.#shown.get(rootId);

    replaceRows(this.#board.tasks, rootId, before?.tasks, after?.tasks);
    replaceRows(this.#board.decisions, rootId, before?.decisions, after?.decisions);
    this.#authors.replace(rootId, before?.involvements, after?.involvements);

    if (after) this.#shown.set(rootId, after);
    else this.#shown.delete(rootId);
  }

  #arrivalOf(id: string): number | undefined {
    const event = this.#nostr.archive.get(id);
    return event && this.#arrivals.get(event);
  }

  #projectNote(id: string, now: number): Projected<Note> | null {
    const nostr = this.#nostr;
    const note = nostr.forest.get(id);
    const audience = this.#shown.get(nostr.forest.threadOf(id) ?? '')?.audience;

    const row = note && noteRow(note, audience, nostr, now);
    if (!note || !row) return null;

    const arrivedAt = this.#arrivalOf(id);
    const named = nostr.archive.newest(KIND.profile, note.author) !== undefined;
    const listAt = arrivedAt === undefined || named ? now : arrivedAt + this.#nameWaitMs;
    if (now < listAt) return { row, recheckAt: listAt };

    if (nostr.isPublic(note)) {
      this.#board.activity.add(activityOf(row, note, nostr, arrivedAt ?? now));
    }
    return { row, recheckAt: row.futureDated ? believableFrom(row.at) : undefined };
  }
}
