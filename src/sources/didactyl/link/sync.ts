import { messageOf } from '../../../model/action.ts';
import { RetryLoop } from '../../kit/retry.ts';
import { remedyFor } from './frames.ts';
import type { Interest } from './interests.ts';
import type { HistoryGap, Pager } from './paging.ts';
import type { RelaySocket } from './relaySocket.ts';
import type { ResumePoint } from './resume.ts';

const VALUES_PER_FILTER = 200;

/** Relays allow about twenty subscriptions, and each interest also needs one for paging. */
const LIVE_FILTERS = 2;

export interface SyncContext {
  relaySocket: RelaySocket;
  pager: Pager;
  resume: ResumePoint;
  onHistoryGap(historyGap: HistoryGap): void;
  changed(): void;
}

/** Fetches one interest over one socket: subscribes first, then reads the history. */
export class Sync {
  /** The relay's reason, while it is refusing. */
  refusal: string | null = null;
  readonly #context: SyncContext;
  #interest: Interest;
  #read = new Set<string>();
  /** The values of each standing subscription, as last sent. */
  #listening: string[] = [];
  #busy = false;
  readonly #retry = new RetryLoop(() => this.tryAgain());
  #stopped = false;

  constructor(interest: Interest, context: SyncContext) {
    this.#interest = interest;
    this.#context = context;
  }

  /** Nothing is being read, and nothing is waiting to be tried again. */
  get settled(): boolean {
    return !this.#busy && !this.#retry.isWaiting;
  }

  want(interest: Interest): void {
    this.#interest = interest;

    // A value that is dropped and later wanted again missed events meanwhile, so it is reread.
    this.#read = new Set(interest.values.filter((value) => this.#read.has(value)));
    if (this.refusal === null) this.#start();
  }

  /** Records that all up to now has been heard, for the next socket to resume from. */
  checkpoint(): void {
    if (this.#interest.resumes && this.refusal === null) this.#context.resume.advance(this.#read);
  }

  refused(reason: string): void {
    if (this.#stopped || this.refusal !== null) return;

    this.refusal = reason;
    this.#listening = [];
    this.#read.clear();

    // A relay that ends a subscription without saying why has not forbidden it.
    if (remedyFor(reason) === 'retry' || !reason.includes(':')) this.#retry.backOff();
    this.#context.changed();
  }

  tryAgain(): void {
    this.#retry.cancel();
    this.refusal = null;
    this.#start();
  }

  stop(): void {
    this.#stopped = true;
    this.#retry.cancel();
  }

  #start(): void {
    this.#listen();
    if (!this.#busy && this.#unread().length > 0) void this.#readHistory();
  }

  /** No `since`: relays apply it to live events too, and notes that arrive late have old dates. */
  #listen(): void {
    const { name, filter, values, liveKinds } = this.#interest;

    for (let index = 0; index < LIVE_FILTERS; index++) {
      const chunk = values.slice(index * VALUES_PER_FILTER, (index + 1) * VALUES_PER_FILTER).sort();
      if (chunk.join() === (this.#listening[index] ?? '')) continue;

      this.#listening[index] = chunk.join();
      const live = { ...filter(chunk), ...(liveKinds && { kinds: liveKinds }), limit: 1 };

      if (chunk.length > 0) this.#context.relaySocket.subscribe(`${name}:${index}`, [live]);
      else this.#context.relaySocket.unsubscribe(`${name}:${index}`);
    }
  }

  #unread(): string[] {
    const unread = this.#interest.values.filter((value) => !this.#read.has(value));
    return this.refusal === null ? unread.slice(0, VALUES_PER_FILTER) : [];
  }

  async #readHistory(): Promise<void> {
    const { pager, resume, onHistoryGap, changed } = this.#context;
    this.#busy = true;

    try {
      for (let values = this.#unread(); values.length > 0; values = this.#unread()) {
        const since = this.#interest.resumes ? resume.since(values) : undefined;
        const historyGap = await pager.readAll({ ...this.#interest.filter(values), since });

        if (historyGap) onHistoryGap(historyGap);
        if (this.refusal === null) for (const value of values) this.#read.add(value);
      }
    } catch (error) {
      this.refused(messageOf(error));
    }

    this.#busy = false;
    changed();
  }
}
