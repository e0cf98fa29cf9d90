import type { NostrEvent } from '../nostr/event.ts';
import { faultOf, type Rejection, type SignatureCheck } from './verify.ts';

/** The longest that checking holds the worker, which the other sources share. */
const SLICE_MS = 8;

/** Paging waits for each page to be checked, so only a flood of live events gets near this. */
export const MAX_BACKLOG = 20_000;

export interface Arrival {
  event: NostrEvent;
  relay: string;
}

export interface IntakeOutlet {
  /** The signature of the accepted event with this id. */
  provenSig(id: string): string | undefined;
  /** The least time between deliveries, each of which makes a changed thread be read again. */
  restMs(): number;
  accept(arrivals: Arrival[]): void;
  reject(reason: Rejection): void;
}

/** Checks ids and signatures in short slices, in order of arrival. */
export class Intake {
  readonly #outlet: IntakeOutlet;
  readonly #check: Promise<SignatureCheck>;
  /** Events to check, and between them callbacks that wait for all before them. */
  #backlog: (Arrival | (() => void))[] = [];
  #lump: Arrival[] = [];
  readonly #sigsInLump = new Map<string, string>();
  #running = false;
  #handedOverAt = -Infinity;

  constructor(outlet: IntakeOutlet, check: Promise<SignatureCheck>) {
    this.#outlet = outlet;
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
    this.#lump = [];
  }

  #enqueue(job: Arrival | (() => void)): void {
    this.#backlog.push(job);
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    const isSigned = await this.#check;

    while (this.#backlog.length > 0 || this.#lump.length > 0) {
      await new Promise((resolve) => setTimeout(resolve, this.#backlog.length > 0 ? 0 : SLICE_MS));
      this.#slice(isSigned);

      if (performance.now() - this.#handedOverAt >= this.#outlet.restMs()) this.#handOver();
    }
    this.#running = false;
  }

  #slice(isSigned: SignatureCheck): void {
    const endsAt = performance.now() + SLICE_MS;
    let done = 0;

    for (const job of this.#backlog) {
      if (typeof job === 'function') {
        this.#handOver();
        job();
      } else {
        this.#judge(job, isSigned);
      }

      done += 1;
      if (performance.now() >= endsAt) break;
    }
    this.#backlog.splice(0, done);
  }

  /** A rejection leaves no trace of its id, or a forgery could hide the real event. */
  #judge(arrival: Arrival, isSigned: SignatureCheck): void {
    const { id, sig } = arrival.event;
    const provenSig = this.#sigsInLump.get(id) ?? this.#outlet.provenSig(id);
    const fault = faultOf(arrival.event, isSigned, provenSig);

    if (fault) {
      this.#outlet.reject(fault);
      return;
    }

    this.#lump.push(arrival);
    this.#sigsInLump.set(id, sig);
  }

  #handOver(): void {
    const lump = this.#lump;
    this.#lump = [];
    this.#sigsInLump.clear();
    if (lump.length === 0) return;

    this.#outlet.accept(lump);
    this.#handedOverAt = performance.now();
  }
}
