import type { Entry } from '../../src/engine/journal/entry.ts';

export type InputEntry = Extract<Entry, { input: unknown }>;

export interface Heard {
  entry: InputEntry;
  thread: string;
}

export interface Limits {
  /** What the journal may hold, on disk and in memory. */
  keptBytes: number;
  /** How far back a new decision can reach for the events that led up to it. */
  recentBytes: number;
}

/** Some thousands of ordinary threads, and the last few thousand events. */
const LIMITS: Limits = { keptBytes: 16 * 2 ** 20, recentBytes: 4 * 2 ** 20 };

/** A full journal is cut back this far, so that it is not rewritten for every event. */
const CUT_BACK_TO = 0.75;

interface Sized extends Heard {
  bytes: number;
}

interface Thread {
  entries: InputEntry[];
  bytes: number;
}

/** The threads that hold a decision, and the recent events of those that may yet come to. */
export class DecisionThreads {
  /** How many were dropped although still open, because nothing else was left to drop. */
  droppedOpen = 0;

  readonly #limits: Limits;
  /** The thread that has been quiet longest comes first. */
  readonly #kept = new Map<string, Thread>();
  readonly #recent = new Set<Sized>();
  #unsorted: Sized[] = [];
  #keptBytes = 0;
  #recentBytes = 0;

  constructor(limits = LIMITS) {
    this.#limits = limits;
  }

  hear(heard: Heard): void {
    this.#unsorted.push({ ...heard, bytes: Buffer.byteLength(JSON.stringify(heard.entry)) + 1 });
  }

  /**
   * Keeps what was heard since the last call and `belongs` to a decision, and returns that.
   * `lookBack` asks again of the recent events, as is needed when the decisions have changed.
   */
  sort(belongs: (input: unknown) => boolean, lookBack: boolean): InputEntry[] {
    const candidates = lookBack ? [...this.#recent, ...this.#unsorted] : this.#unsorted;
    const added: InputEntry[] = [];
    this.#unsorted = [];

    for (const heard of candidates) {
      if (belongs(heard.entry.input)) {
        this.#keep(heard);
        added.push(heard.entry);
      } else if (!this.#recent.has(heard)) {
        this.#recent.add(heard);
        this.#recentBytes += heard.bytes;
      }
    }

    for (const oldest of this.#recent) {
      if (this.#recentBytes <= this.#limits.recentBytes) break;
      this.#forgetRecent(oldest);
    }

    return added;
  }

  get isOverfull(): boolean {
    return this.#keptBytes > this.#limits.keptBytes;
  }

  /**
   * Drops whole threads, for a request without its denial would read as open again. Settled ones
   * go first, oldest first. If open ones alone overfill the journal, the largest of those go.
   */
  cutBack(open: ReadonlySet<string>): void {
    const threads = [...this.#kept];

    for (const [id] of threads.filter(([id]) => !open.has(id))) {
      if (this.#keptBytes > this.#limits.keptBytes * CUT_BACK_TO) this.#drop(id);
    }

    for (const [id] of [...this.#kept].sort(([, a], [, b]) => b.bytes - a.bytes)) {
      if (!this.isOverfull) break;

      this.#drop(id);
      this.droppedOpen += 1;
    }
  }

  entries(): InputEntry[] {
    return [...this.#kept.values()].flatMap(({ entries }) => entries).sort((a, b) => a.at - b.at);
  }

  #keep(heard: Sized): void {
    const thread = this.#kept.get(heard.thread) ?? { entries: [], bytes: 0 };
    thread.entries.push(heard.entry);
    thread.bytes += heard.bytes;

    this.#kept.delete(heard.thread);
    this.#kept.set(heard.thread, thread);
    this.#keptBytes += heard.bytes;
    this.#forgetRecent(heard);
  }

  #forgetRecent(heard: Sized): void {
    if (this.#recent.delete(heard)) this.#recentBytes -= heard.bytes;
  }

  #drop(id: string): void {
    this.#keptBytes -= this.#kept.get(id)?.bytes ?? 0;
    this.#kept.delete(id);
  }
}
