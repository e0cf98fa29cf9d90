import { EventEmitter, once } from 'node:events';
import type { Config } from '../../src/model/config.ts';
import type { LinkState, LinkStatus } from '../../src/model/link.ts';
import type { Credential } from '../../src/model/source.ts';
import type { Handover } from '../../src/model/watch.ts';
import { graymatter, threadOf } from '../../src/sources/graymatter/index.ts';
import type { JournalFile } from './journalFile.ts';
import { Listener, type ProxyEndpoint } from './listener.ts';
import { DecisionThreads } from './threads.ts';

/** How long the server's start, or a page's hand-over, waits for the watcher to connect. */
const PATIENCE_MS = 2000;

/** Listens to the bus while no page is open, and keeps the threads that hold a decision. */
export class BusWatch {
  readonly listener: Listener;

  readonly #threads = new DecisionThreads();
  readonly #file: JournalFile | undefined;
  readonly #log: (line: string) => void;
  readonly #signInAdvice: string;
  /** Emits `settled` when an attempt to connect has come to something. */
  readonly #attempts = new EventEmitter().setMaxListeners(0);
  #state: LinkState = 'connecting';
  #decisionsChanged = false;
  #watchingSince: number | null = null;
  #whyNotWatching = 'The server is still connecting to the bus.';
  #lastLogged = '';

  /** With no `file` the threads are kept in memory alone. */
  constructor(config: Config, file: JournalFile | undefined, log: (line: string) => void) {
    this.listener = new Listener(graymatter, config);
    this.#file = file;
    this.#log = log;

    this.#signInAdvice =
      config.graymatter?.profile === 'broker'
        ? 'SWARMDECK_BROKER_LOGIN and SWARMDECK_BROKER_PASSCODE'
        : 'SWARMDECK_GRAYMATTER_TOKEN';

    this.listener.board.decisions.subscribe(() => {
      this.#decisionsChanged = true;
    });
  }

  connect(doorway: ProxyEndpoint, credential: Credential | null): void {
    this.listener.connect(doorway, {
      credential,
      onInput: (input, arrivedAt) => this.#hear(input, arrivedAt),
      onStatus: (status) => this.#noteStatus(status),
      onPublished: () => this.#store(),
    });
  }

  /** Waits a little for a link that is on its way up. */
  async settle(): Promise<void> {
    if (this.#state === 'live' || this.#state === 'sign-in') return;

    const signal = AbortSignal.timeout(PATIENCE_MS);
    await once(this.#attempts, 'settled', { signal }).catch(() => {});
  }

  async handover(): Promise<Handover> {
    this.listener.wakeIfSlept();

    // A page asks as soon as it has connected, so the bus is back, and it will not ask again.
    if (this.#state === 'down' || this.#state === 'stalled') this.listener.wake();

    await this.settle();
    this.listener.flush();

    return {
      watchingSince: this.#watchingSince,
      silentMs: this.listener.silentMs,
      problem: this.#problem(),
      entries: this.#threads.entries().map(({ at, input }) => ({ at, input })),
    };
  }

  /** Takes up the journal of the last run. */
  restore(): void {
    const { source } = this.listener;

    for (const entry of this.#file?.read() ?? []) {
      if ('input' in entry && source.replay(entry.input, entry.at))
        this.#hear(entry.input, entry.at);
    }

    source.publish(this.listener.now());
    this.#threads.sort(() => true, false);

    // Also rids the file of a torn last line, which the next entry would otherwise be joined to.
    this.#file?.rewrite(this.#threads.entries());
  }

  #hear(input: unknown, at: number): void {
    // What the server read over REST it read with its own rights, and is not for other people.
    const thread = threadOf(input);
    if (thread !== null) this.#threads.hear({ entry: { at, source: 'graymatter', input }, thread });
  }

  #store(): void {
    const { source, board } = this.listener;
    const added = this.#threads.sort((input) => source.mustKeep(input), this.#decisionsChanged);
    this.#decisionsChanged = false;
    if (added.length === 0) return;

    const { isOverfull } = this.#threads;

    if (isOverfull) {
      const open = board.decisions.all().filter((decision) => decision.open);
      this.#threads.cutBack(new Set(open.flatMap(({ thread }) => thread ?? [])));
    }

    // After a failed write the file lacks something, so it is not added to but made afresh.
    if (isOverfull || this.#file?.problem) this.#file?.rewrite(this.#threads.entries());
    else this.#file?.append(added);

    this.#logChange();
  }

  #noteStatus({ state, problems }: LinkStatus): void {
    // Each retry passes through "connecting", which is news only after a time of listening.
    const isNews = state !== 'connecting' || this.#state === 'live';

    this.#state = state;
    this.#watchingSince = state === 'live' ? (this.#watchingSince ?? this.listener.now()) : null;
    if (!isNews) return;

    this.#whyNotWatching =
      state === 'sign-in'
        ? `The bus refuses the server's own sign-in. Set ${this.#signInAdvice} and restart it.`
        : `The server has no link to the bus. ${problems[0]?.cause ?? ''}`.trim();

    this.#logChange();
    if (state !== 'connecting') this.#attempts.emit('settled');
  }

  #problem(): string | null {
    const { droppedOpen } = this.#threads;

    if (this.#watchingSince === null) return this.#whyNotWatching;
    if (droppedOpen > 0) return `The server's journal is full. Open requests lost: ${droppedOpen}.`;

    return this.#file?.problem ?? null;
  }

  #logChange(): void {
    const lead = this.#watchingSince === null ? 'Not keeping watch.' : 'Keeping watch on the bus.';
    const line = `${lead} ${this.#problem() ?? ''}`.trim();

    if (line !== this.#lastLogged) this.#log(line);
    this.#lastLogged = line;
  }
}
