import { messageOf } from '../../../model/action.ts';
import type { Diagnosis } from '../../../model/link.ts';
import { endsSession, type SessionEvent, textOf } from '../../../sessions/event.ts';
import { Poller } from '../../kit/poller.ts';
import type { Ask, Input } from '../inputs.ts';
import { type DaemonClient, route } from '../rest/client.ts';
import { taskListSchema } from '../rest/state.ts';
import { allRows, askChanges, runChanges, stateChanges, taskChanges } from './changes.ts';
import type { DaemonContext } from './context.ts';
import { diagnose } from './diagnosis.ts';
import { type Snapshot, SnapshotReader } from './snapshot.ts';

/** Cost, titles and idleness change with no event. Watching lapses after 12 s with no poll. */
const STATE_INTERVAL_MS = 5_000;

/** Reading a task list can make the daemon call GitHub, so this runs only while a person looks. */
const TASKS_INTERVAL_MS = 15_000;

/** The daemon computes each poll on the thread that answers its agents, so polls are spaced out. */
const MIN_PAUSE_MS = 250;

/** Half the shortest retention, so that the journal always holds the lists whole. */
const STORE_ALL_ROWS_EVERY_MS = 1_800_000;

/** Events after which the lists are polled at once. For a new session, this fetches its title. */
const REFRESHES_STATE = /^(?:permission|question|claim)\.|^session\.started$/;

const PARTIAL_LISTS: Record<Ask['via'], string> = {
  run: "A run's permission request could not be read, and is not shown.",
  interactive: "A session's permission request could not be read, and is not shown.",
  question: 'The daemon may have more open questions than it lists.',
};

export interface PollListener {
  /** Whether a person could see and answer a terminal prompt now, if it were held for them. */
  isWatching(): boolean;
  /** A poll has finished, and `problems` may have changed. */
  onPolled(): void;
}

/** Polls for everything that the stream does not carry, for as long as one connection lasts. */
export class Polls {
  readonly #context: DaemonContext;
  readonly #client: DaemonClient;
  readonly #listener: PollListener;
  readonly #signal: AbortSignal;
  readonly #reader: SnapshotReader;
  readonly #state = new Poller(STATE_INTERVAL_MS, () => this.#pollState(), MIN_PAUSE_MS);
  readonly #tasks = new Poller(TASKS_INTERVAL_MS, () => this.#pollTasks(), MIN_PAUSE_MS);
  readonly #staleTaskLists = new Set<string>();
  readonly #taskProblems = new Map<string, Diagnosis>();
  /** A poll that is asked for early waits for the first snapshot, so as not to overtake it. */
  #early: Set<Poller> | null = new Set();
  #projectIds: string[] = [];
  #tasksReadAt = Number.NEGATIVE_INFINITY;
  #allRowsStoredAt: number;
  #unreadable = '';

  /** Why the lists are not current, if they are not. */
  stateProblem: Diagnosis | null = null;

  constructor(
    context: DaemonContext,
    client: DaemonClient,
    listener: PollListener,
    signal: AbortSignal,
  ) {
    this.#context = context;
    this.#client = client;
    this.#listener = listener;
    this.#signal = signal;
    this.#reader = new SnapshotReader(client);
    this.#allRowsStoredAt = context.now();
  }

  get problems(): Diagnosis[] {
    return [...(this.stateProblem ? [this.stateProblem] : []), ...this.#taskProblems.values()];
  }

  read(): Promise<Snapshot> {
    return this.#reader.read(this.#listener.isWatching(), this.#signal);
  }

  /** Takes in the first snapshot, and polls from then on. */
  start(snapshot: Snapshot): void {
    this.#take(snapshot);
    if (this.#signal.aborted) return;

    for (const poller of [this.#state, this.#tasks]) {
      poller.start();
      this.#signal.addEventListener('abort', () => poller.stop());
      if (this.#early?.has(poller)) void poller.run();
    }

    this.#early = null;
  }

  /** A person has begun to look. */
  attend(): void {
    this.#refresh(this.#state);
    this.#refresh(this.#tasks);
  }

  refreshAll(): void {
    this.#refresh(this.#state);
    this.#refreshTasks(this.#projectIds);
  }

  /** Asks and tasks come from the lists. An event only triggers a poll. */
  refreshFor(event: SessionEvent): void {
    if (REFRESHES_STATE.test(event.type) || endsSession(event)) this.#refresh(this.#state);
    if (textOf(event, 'task') !== null) this.#refreshTasks([event.projectId]);
  }

  #refresh(poller: Poller): void {
    if (this.#early) this.#early.add(poller);
    else if (!this.#signal.aborted) void poller.run();
  }

  #refreshTasks(projectIds: string[]): void {
    if (!this.#context.reducer.showsTasks) return;

    for (const id of projectIds) this.#staleTaskLists.add(id);
    if (projectIds.length > 0) this.#refresh(this.#tasks);
  }

  async #pollState(): Promise<void> {
    try {
      const running = this.#context.reducer.tasks.runSessionIds();
      const snapshot = await this.read();
      if (this.#signal.aborted) return;

      this.#take(snapshot);
      this.#emit(runChanges(running, snapshot));
      this.stateProblem = null;
    } catch (error) {
      const { cause, remedy } = diagnose(error);
      this.stateProblem = { cause: `Open requests cannot be listed. ${cause}`, remedy };
    }

    if (!this.#signal.aborted) this.#listener.onPolled();
  }

  #take(snapshot: Snapshot): void {
    const { reducer } = this.#context;

    this.#emit(stateChanges(reducer, snapshot));
    this.#emit(askChanges(reducer, snapshot));

    if (this.#context.now() - this.#allRowsStoredAt >= STORE_ALL_ROWS_EVERY_MS) {
      this.#emit(allRows(reducer, snapshot));
      this.#allRowsStoredAt = this.#context.now();
    }

    // The same odd row comes back with every poll, and is counted once.
    if (snapshot.unreadable.join() !== this.#unreadable) {
      for (const list of snapshot.unreadable) this.#context.refuse(`An unreadable ${list} row`);
      this.#unreadable = snapshot.unreadable.join();
    }

    const projectIds = snapshot.projects.map(({ id }) => id);
    const known = new Set(this.#projectIds);
    this.#projectIds = projectIds;
    this.#refreshTasks(projectIds.filter((id) => !known.has(id)));

    this.#context.report({
      features: snapshot.features,
      blindSpots: [...snapshot.partial].map((via) => PARTIAL_LISTS[via]),
    });
  }

  async #pollTasks(): Promise<void> {
    const { reducer } = this.#context;
    const allDue =
      this.#context.attended() && performance.now() - this.#tasksReadAt >= TASKS_INTERVAL_MS - 1;
    const due = this.#projectIds.filter((id) => allDue || this.#staleTaskLists.has(id));

    if (allDue) this.#tasksReadAt = performance.now();
    this.#staleTaskLists.clear();

    for (const id of reducer.tasks.listedProjectIds()) {
      if (!this.#projectIds.includes(id)) this.#emit(taskChanges(reducer, id, []));
    }

    for (const id of due) await this.#pollTaskList(id);
  }

  async #pollTaskList(projectId: string): Promise<void> {
    const { reducer } = this.#context;
    const path = route(['tasks'], { project: projectId });

    const { tasks, error, loading } = await this.#client
      .get(path, taskListSchema, this.#signal)
      .catch((failure: unknown) => ({ tasks: [], error: messageOf(failure), loading: false }));

    // While it loads, or after a failure, the daemon gives its last good list, if it has one.
    const isKnown = tasks.length > 0 || (error === null && !loading);

    if (isKnown) this.#emit(taskChanges(reducer, projectId, tasks));
    if (loading) this.#staleTaskLists.add(projectId);

    if (error === null) {
      this.#taskProblems.delete(projectId);
    } else {
      this.#taskProblems.set(projectId, {
        cause: `The tasks of ${reducer.projects.nameOf(projectId)} cannot be read. ${error}`,
        remedy: "Check the task source in that project's .swarm.toml.",
      });
    }
  }

  #emit(inputs: Input[]): void {
    if (this.#signal.aborted) return;
    for (const input of inputs) this.#context.emit(input);
  }
}
