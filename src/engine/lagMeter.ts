/** Below this many events between readings, lateness is a sender's clock and not our backlog. */
const BUSY_EVENTS = 200;
const LATE_MS = 2000;

/** Tells that a source is behind: it is busy, and even the freshest of its events is old. */
export class LagMeter {
  #events = 0;
  #leastLagMs = Infinity;

  saw(lagMs: number): void {
    this.#events += 1;
    this.#leastLagMs = Math.min(this.#leastLagMs, lagMs);
  }

  /** Whether it was behind since the last reading. */
  read(): boolean {
    const behind = this.#events >= BUSY_EVENTS && this.#leastLagMs > LATE_MS;

    this.#events = 0;
    this.#leastLagMs = Infinity;

    return behind;
  }
}
