import type { NostrEvent } from '../nostr/event.ts';
import { faultOf, type Rejection, type SignatureCheck } from './verify.ts';

/** The longest that signature checks may block the worker, which the other sources share. */
const SLICE_MS = 8;

/** Paging waits for each page to be checked, so only a flood of live events gets near this. */
export const MAX_BACKLOG = 20_000;

export interface Arrival {
  event: NostrEvent;
  relay: string;
}

export interface VerifyQueueListener {
  /** The signature of the accepted event with this id. */
  verifiedSig(id: string): string | undefined;
  /** The least time between batches, since each batch makes its threads be read again. */
  pauseMs(): number;
  accept(arrivals: Arrival[]): void;
  reject(reason: Rejection): void;
}

/** Checks ids and signatures in short slices, in order of arrival. */
export class VerifyQueue {
  readonly #listener: VerifyQueueListener;
  readonly #check: Promise<SignatureCheck>;
  /** Events to check, and between them callbacks that wait for all before them. */
  #backlog: (Arrival | (() => void))[] = [];
  #batch: Arrival[] = [];
  readonly #sigsInBatch = new Map<string, string>();
  #running = false;
  #flushedAt = -Infinity;

  constructor(listener: VerifyQueueListener, check: Promise<SignatureCheck>) {
    this.#listener = listener;
    this.#check = check;
  }

  /** False if the backlog is full, and the event was dropped. */
  offer(arrival: Arrival): boolean {
    if (this.#backlog.length >= MAX_BACKLOG) return false;

    this.#enqueue(arrival);
    return true;
  }

  /** Resolves once all that has been offered so far is accepted or rejected. */
  drained(): Promise<void> {
    return new Promise((resolve) => this.#enqueue(resolve));
  }

  close(): void {
    this.#backlog = [];
    this.#batch = [];
  }

  #enqueue(job: Arrival | (() => void)): void {
    this.#backlog.push(job);
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    const isSigned = await this.#check;

    while (this.#backlog.length > 0 || this.#batch.length > 0) {
      await new Promise((resolve) => setTimeout(resolve, this.#backlog.length > 0 ? 0 : SLICE_MS));
      this.#slice(isSigned);

      if (performance.now() - this.#flushedAt >= this.#listener.pauseMs()) this.#flush();
    }
    this.#running = false;
  }

  #slice(isSigned: SignatureCheck): void {
    const endsAt = performance.now() + SLICE_MS;
    let done = 0;

    for (const job of this.#backlog) {
      if (typeof job === 'function') {
        this.#flush();
        job();
      } else {
        this.#verify(job, isSigned);
      }

      done += 1;
      if (performance.now() >= endsAt) break;
    }
    this.#backlog.splice(0, done);
  }

  /** A rejection leaves no trace of its id, or a forgery could hide the real event. */
  #verify(arrival: Arrival, isSigned: SignatureCheck): void {
    const { id, sig } = arrival.event;
    const verifiedSig = this.#sigsInBatch.get(id) ?? this.#listener.verifiedSig(id);
    const fault = faultOf(arrival.event, isSigned, verifiedSig);

    if (fault) {
      this.#listener.reject(fault);
      return;
    }

    this.#batch.push(arrival);
    this.#sigsInBatch.set(id, sig);
  }

  #flush(): void {
    const batch = this.#batch;
    this.#batch = [];
    this.#sigsInBatch.clear();
    if (batch.length === 0) return;

    this.#listener.accept(batch);
    this.#flushedAt = performance.now();
  }
}
