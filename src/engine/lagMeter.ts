/** Below this many events between readings, lateness is a sender's clock and not our backlog. */
const BUSY_EVENTS = 200;
const LATE_MS = 2000;

/**
 * Tells that a source is behind: it is busy, and most of its events are old. Most and not all, or
 * one agent whose clock runs ahead would hide any backlog.
 */
export class LagMeter {
  #events = 0;
  #late = 0;

  saw(lagMs: number): void {
    this.#events += 1;
    if (lagMs > LATE_MS) this.#late += 1;
  }

  /** Whether it was behind since the last reading. */
  read(): boolean {
    const behind = this.#events >= BUSY_EVENTS && this.#late > this.#events / 2;

    this.#events = 0;
    this.#late = 0;

    return behind;
  }
}
