/** Runs a task at intervals and on demand, never two at once, so that results keep their order. */
export class Poll {
  readonly #task: () => Promise<void>;
  readonly #intervalMs: number;
  #running: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #active = false;

  constructor(intervalMs: number, task: () => Promise<void>) {
    this.#intervalMs = intervalMs;
    this.#task = task;
  }

  start(): Promise<void> {
    this.#active = true;
    return this.run();
  }

  stop(): void {
    this.#active = false;
    clearTimeout(this.#timer);
  }

  /** Resolves after a run that began no earlier than this call. */
  run(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      this.#running = this.#once();

      return this.#running;
    });

    return this.#next;
  }

  async #once(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#task();

    if (this.#active) this.#timer = setTimeout(() => void this.run(), this.#intervalMs);
  }
}
