/** Runs a job soon after it is requested, but no more often than a set interval. */
export class Pacer {
  readonly #job: () => void;
  #timer: ReturnType<typeof setTimeout> | null = null;
  #ranAt = -Infinity;

  intervalMs: number;

  constructor(intervalMs: number, job: () => void) {
    this.intervalMs = intervalMs;
    this.#job = job;
  }

  request(): void {
    this.#timer ??= setTimeout(() => this.#run(), this.#waitMs());
  }

  /** Runs a requested job now if its interval has passed, instead of waiting for the timer. */
  hurry(): void {
    if (this.#timer === null || this.#waitMs() > 0) return;

    clearTimeout(this.#timer);
    this.#run();
  }

  #waitMs(): number {
    return Math.max(0, this.#ranAt + this.intervalMs - performance.now());
  }

  #run(): void {
    this.#timer = null;
    this.#ranAt = performance.now();
    this.#job();
  }
}
