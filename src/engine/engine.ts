import { answerContextOf } from '../decisions/answerContext.ts';
import { refusedBecause } from '../decisions/answering.ts';
import { type Action, failure, isWrite, type Outcome } from '../model/action.ts';
import type { Config } from '../model/config.ts';
import type { Answer } from '../model/decision.ts';
import type { SourceId } from '../model/item.ts';
import { PAGE_OUTDATED } from '../model/link.ts';
import type { Network } from '../model/source.ts';
import { createBoard, type EngineBoard } from './board.ts';
import type { ReadEntries } from './journal/entry.ts';
import { Pacer } from './pacer.ts';
import type { Credentials, EngineStatus, Setup } from './protocol.ts';
import type { Runner, RunnerDeps } from './runner.ts';
import { SourceSession } from './sourceSession.ts';
import type { Registration } from './sources.ts';
import type { ChunkStore } from './storage/chunks.ts';
import { combineStorage, removeAllUsersJournals, removeOldDemos } from './storage/maintenance.ts';

/** Often enough that a deadline shows well within a second. */
const TICK_MS = 250;
const TICKS_A_SECOND = 1000 / TICK_MS;

/** Half a frame: the most that batching adds to an event's way to the screen. */
const PUBLISH_EVERY_MS = 8;

/**
 * Past 4,000 inputs a second nobody follows single events, so rows are rebuilt only with each tick
 * and the time goes to taking events in.
 */
const FLOOD_INPUTS_A_TICK = 1000;

/** A pause this long between ticks means that the device slept. */
const SLEPT_MS = 5000;

/** Well above the number of requests that can be open at once. */
const MAX_NOTICES = 5000;

const HOUR_MS = 3_600_000;

export interface Platform {
  sources: Registration[];
  chunks: ChunkStore;
  fetch: Network['fetch'];
  openSocket: Network['openSocket'];
}

/** The engine's handle on one connected tab. */
export interface TabHandle {
  isAttended(): boolean;
  /** Called when the board is up to date, so that the tab can send its changes. */
  published(): void;
  secondPassed(): void;
  statusChanged(): void;
}

/** Runs the sources on one board, for every tab. */
export class Engine {
  readonly config: Config;
  readonly board: EngineBoard;
  readonly sources: Registration[];
  retentionHours: number;

  readonly #deps: RunnerDeps;
  readonly #sessions = new Map<SourceId, SourceSession>();
  readonly #tabs = new Set<TabHandle>();
  readonly #answering = new Set<string>();
  readonly #notices = new Set<string>();
  readonly #publisher = new Pacer(PUBLISH_EVERY_MS, () => this.#publish());
  readonly #ticker: ReturnType<typeof setInterval>;
  #tickedAt = Date.now();
  #ticks = 0;
  #inputsThisTick = 0;
  #generation = 0;
  #decisionsChanged = false;

  constructor(setup: Setup, platform: Platform) {
    const { config, baseUrl } = setup;

    this.config = config;
    this.sources = platform.sources;
    this.retentionHours = setup.retentionHours;
    this.board = createBoard((id, what, count) => this.#runner(id)?.link.evicted(what, count));

    this.board.decisions.subscribe(() => {
      this.#decisionsChanged = true;
    });

    this.#deps = {
      network: { config, baseUrl, fetch: platform.fetch, openSocket: platform.openSocket },
      board: this.board,
      chunks: platform.chunks,
      now: () => this.now(),
      attended: () => this.attended(),
      changed: () => {
        this.#inputsThisTick += 1;
        this.#publisher.request();
      },
    };

    for (const source of platform.sources.filter((each) => each.backend(config) !== undefined)) {
      const credential = setup.credentials[source.id] ?? null;
      this.#sessions.set(
        source.id,
        new SourceSession(source, this.#deps, credential, () => this.#runnerReplaced()),
      );
    }

    void removeOldDemos(platform.chunks, platform.sources, this.#deps.network);
    this.#ticker = setInterval(() => this.#tick(), TICK_MS);
  }

  now(): number {
    return this.config.now ?? Date.now();
  }

  join(tab: TabHandle): () => void {
    this.#tabs.add(tab);

    return () => {
      this.#tabs.delete(tab);
      void this.save();
    };
  }

  session(source: SourceId): SourceSession | undefined {
    return this.#sessions.get(source);
  }

  async act(source: SourceId, action: Action): Promise<Outcome> {
    const runner = this.#runner(source);

    if (!runner) return failure('That source is not configured.');
    if (this.config.readOnly && isWrite(action)) return failure('This console is read-only.');
    if (this.#isOutdated() && isWrite(action)) return failure(PAGE_OUTDATED);

    const outcome = await (action.type === 'answer'
      ? this.#answer(runner, action.answer)
      : runner.act(action));

    // Publish first, so that the action's result is on the board when the caller resumes.
    this.#publish();

    // Save too, so that a queued note survives an immediate reload.
    await runner.save();
    return outcome;
  }

  /** True for the first tab to ask about a notice, and false for all others. */
  claimNotice(key: string): boolean {
    if (this.#notices.has(key)) return false;

    const [oldest] = this.#notices.add(key);
    if (oldest !== undefined && this.#notices.size > MAX_NOTICES) this.#notices.delete(oldest);

    return true;
  }

  attended(): boolean {
    return [...this.#tabs].some((tab) => tab.isAttended());
  }

  attend(): void {
    for (const runner of this.#runners()) runner.attend();
  }

  wake(): void {
    this.#tickedAt = Date.now();
    for (const runner of this.#runners()) runner.wake();
  }

  /** Timers stop while a device sleeps, but the wall clock does not. */
  wakeIfSlept(): void {
    if (Date.now() - this.#tickedAt > SLEPT_MS) this.wake();
    this.#tickedAt = Date.now();
  }

  /** Waits until each source has restored its journal, and brings the board up to date. */
  async settledRunners(): Promise<Runner[]> {
    await Promise.all([...this.#sessions.values()].map((session) => session.settled));
    this.#publish();

    return this.#runners();
  }

  async entries(): Promise<ReadEntries> {
    const journals = await Promise.all(this.#runners().map((runner) => runner.entries()));

    return {
      entries: journals.flatMap(({ entries }) => entries),
      unreadable: journals.reduce((sum, { unreadable }) => sum + unreadable, 0),
    };
  }

  async eraseJournals(): Promise<void> {
    const { chunks, network } = this.#deps;

    try {
      await removeAllUsersJournals(chunks, this.sources, network);
    } finally {
      await Promise.all([...this.#sessions.values()].map((session) => session.eraseAndRestart()));
    }
  }

  async save(): Promise<void> {
    await Promise.all(this.#runners().map((runner) => runner.save()));
  }

  status(): EngineStatus {
    const credentials: Credentials = {};

    for (const { id, credential } of this.#runners()) {
      if (credential) credentials[id] = credential;
    }

    const storage = combineStorage(this.#runners().map((runner) => runner.storage()));
    return { credentials, storage, generation: this.#generation };
  }

  async close(): Promise<void> {
    clearInterval(this.#ticker);
    await Promise.all([...this.#sessions.values()].map((session) => session.close()));
  }

  #runner(source: SourceId): Runner | undefined {
    return this.#sessions.get(source)?.runner;
  }

  #isOutdated(): boolean {
    return this.board.links.all().some(({ records }) => records?.state === 'outdated');
  }

  #runners(): Runner[] {
    return [...this.#sessions.values()].map((session) => session.runner);
  }

  /** Every answer from every tab is checked here before it is sent. */
  async #answer(runner: Runner, answer: Answer): Promise<Outcome> {
    if (this.#answering.has(answer.decisionKey)) return failure('An answer is already on its way.');

    this.#publish();

    const decision = this.board.decisions.get(answer.decisionKey);
    if (decision?.source !== runner.id) return failure('This request is no longer open.');

    const context = answerContextOf(decision, runner.link.row(this.now()), this.config);
    const reason = refusedBecause(decision, answer, context);
    if (reason !== null) return failure(reason);

    this.#answering.add(answer.decisionKey);

    try {
      return await runner.act({ type: 'answer', answer });
    } finally {
      this.#answering.delete(answer.decisionKey);
    }
  }

  #publish(): void {
    for (const runner of this.#runners()) runner.publish(this.now());

    // A reload can end the worker at any moment, and a decision must not wait to be stored.
    if (this.#decisionsChanged) void this.save();
    this.#decisionsChanged = false;

    for (const tab of this.#tabs) tab.published();
  }

  #tick(): void {
    this.wakeIfSlept();
    this.#publish();
    void this.save();

    const flooded = this.#inputsThisTick > FLOOD_INPUTS_A_TICK;
    this.#publisher.intervalMs = flooded ? TICK_MS : PUBLISH_EVERY_MS;
    this.#inputsThisTick = 0;

    this.#ticks += 1;
    if (this.#ticks % TICKS_A_SECOND !== 0) return;

    for (const runner of this.#runners()) {
      runner.publishLinkStats();
      void runner.trim(this.now() - this.retentionHours * HOUR_MS);
    }

    for (const tab of this.#tabs) tab.secondPassed();
  }

  #runnerReplaced(): void {
    this.#generation += 1;
    for (const tab of this.#tabs) tab.statusChanged();
  }
}
