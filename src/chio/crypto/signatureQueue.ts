import type { Refused } from '../refusal.ts';

interface Pending {
  holds: () => Promise<boolean>;
  refusal: () => Refused;
}

/** Enough checks in flight to keep every core busy. */
const LANES = 64;

/**
 * Lets rules stay synchronous while signatures are checked concurrently. A rule queues its
 * signature and goes on; `settle` then throws the refusal of the earliest one that fails.
 */
export class SignatureQueue {
  #pending: Pending[] = [];

  add(signature: Pending): void {
    this.#pending.push(signature);
  }

  async settle(onProgress: (done: number, total: number) => void): Promise<void> {
    const queue = this.#pending;
    this.#pending = [];

    // All workers share one iterator, so every entry before a failure has been started.
    const entries = queue.entries();
    let firstFailure = queue.length;

    const runLane = async (): Promise<void> => {
      for (const [index, signature] of entries) {
        if (index > firstFailure) return;
        if (!(await signature.holds())) firstFailure = Math.min(firstFailure, index);
        onProgress(index, queue.length);
      }
    };
    await Promise.all(Array.from({ length: LANES }, runLane));

    const failed = queue[firstFailure];
    if (failed) throw failed.refusal();
  }
}
