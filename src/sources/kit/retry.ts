const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 10_000;

/**
 * How long to wait after this many failures in a row. It never says to give up. The jitter keeps
 * many consoles from returning to a restarted backend at the same instant.
 */
export function retryDelayMs(failures: number, random: () => number = Math.random): number {
  const ceiling = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** failures);
  return ceiling * (0.5 + random() / 2);
}

/** Tries something again after each failure: a connection, a subscription or a send. */
export class RetryLoop {
  readonly #attempt: () => void;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(attempt: () => void) {
    this.#attempt = attempt;
  }

  get isWaiting(): boolean {
    return this.#timer !== undefined;
  }

  /** Counts a failure and schedules the next try. `delayMs` is given the failures before this. */
  backOff(delayMs: (failures: number) => number = retryDelayMs): void {
    this.retryIn(delayMs(this.#failures++));
  }

  /** Schedules the next try in place of any other, without counting a failure. */
  retryIn(delayMs: number): void {
    this.cancel();

    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#attempt();
    }, delayMs);
  }

  /** Forgets the failures so far, except for the number given. */
  reset(keep = 0): void {
    this.#failures = Math.min(this.#failures, keep);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
