import type { NostrEvent } from '../nostr/event.ts';
import { isFutureDated } from '../threads/note.ts';

/** Allows for slow clocks, and for notes that reach a relay minutes after they were written. */
export const OVERLAP_SECONDS = 900;

/** How far one relay's history is known to have been read, across reconnects. */
export class ResumePoint {
  readonly #readUpTo = new Map<string, number>();
  #newest = 0;

  /** An author can write any date, so the point never passes our own clock. */
  saw(event: NostrEvent, now: number): void {
    if (isFutureDated(event.created_at * 1000, now)) return;

    this.#newest = Math.max(this.#newest, Math.min(event.created_at, Math.floor(now / 1000)));
  }

  /** Call only while these values' history is read and they are being listened to. */
  advance(values: Iterable<string>): void {
    for (const value of values) this.#readUpTo.set(value, this.#newest);
  }

  /** Undefined if any of these values has never been read to its beginning. */
  since(values: string[]): number | undefined {
    const oldest = Math.min(...values.map((value) => this.#readUpTo.get(value) ?? 0));
    return oldest > OVERLAP_SECONDS ? oldest - OVERLAP_SECONDS : undefined;
  }
}
