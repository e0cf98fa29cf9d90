import { ApiError } from '../../apiError.ts';

/** For each token, on each server: 5,000 a second. Ten thousand agents' heartbeats are a fifth of it. */
export const MAX_EVENTS_PER_MINUTE = 300_000;

/** Counts the events of each token, however they come. */
export class EventRate {
  readonly #counts = new Map<string, number>();
  #minuteBegan = performance.now();

  /** Throws a 429 past the limit. */
  count(token: string): void {
    const elapsedMs = performance.now() - this.#minuteBegan;

    if (elapsedMs >= 60_000) {
      this.#counts.clear();
      this.#minuteBegan = performance.now();
    }

    const count = (this.#counts.get(token) ?? 0) + 1;
    this.#counts.set(token, count);
    if (count <= MAX_EVENTS_PER_MINUTE) return;

    const seconds = Math.ceil(60 - elapsedMs / 1000);
    throw new ApiError(
      429,
      `A token may send ${MAX_EVENTS_PER_MINUTE} events a minute. Try again in ${seconds} s.`,
    );
  }
}
