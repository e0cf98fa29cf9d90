/** Runs a task at intervals and on demand, never two at once, so that results keep their order. */
export class Poller {
  readonly #task: () => Promise<void>;
  readonly #intervalMs: number;
  readonly #minPauseMs: number;
  /** Resolves when the next run may begin. */
  #ready: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #active = false;

  /** `task` handles its own failures. `minPauseMs` spaces out runs that are asked for early. */
  constructor(intervalMs: number, task: () => Promise<void>, minPauseMs = 0) {
    this.#intervalMs = intervalMs;
    this.#task = task;
    this.#minPauseMs = minPauseMs;
  }

  /** The first run comes after one interval. */
  start(): void {
    this.#active = true;
    this.#schedule();
  }

  stop(): void {
    this.#active = false;
    clearTimeout(this.#timer);
  }

  /** Resolves after a run that began no earlier than this call. Calls that wait share one run. */
  run(): Promise<void> {
    this.#next ??= this.#ready.then(() => {
      this.#next = undefined;
      clearTimeout(this.#timer);

      const finished = this.#task().then(() => this.#schedule());
      this.#ready = finished.then(() => this.#pause());

      return finished;
    });

    return this.#next;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#active) this.#timer = setTimeout(() => void this.run(), this.#intervalMs);
  }

  async #pause(): Promise<void> {
    if (!this.#active || this.#minPauseMs === 0) return;
    await new Promise((resolve) => setTimeout(resolve, this.#minPauseMs));
  }
}
