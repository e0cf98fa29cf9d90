/** The daemon computes each poll on the thread that answers its agents, so cues are spaced out. */
const LEAST_PAUSE_MS = 250;

/** Resolves after `ms`, or as soon as the signal aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', finish);

    function finish(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    }
  });
}

/** Does a job at intervals, or sooner when cued, and never twice at once. */
export class Repeater {
  #cued = new AbortController();

  /** Any number of cues before the next run count as one. */
  cue(): void {
    this.#cued.abort();
  }

  /** `job` handles its own failures. The first run comes after one interval, or the first cue. */
  async run(intervalMs: number, signal: AbortSignal, job: () => Promise<void>): Promise<void> {
    const stop = (): void => this.cue();
    signal.addEventListener('abort', stop, { once: true });

    while (!signal.aborted) {
      await pause(intervalMs - LEAST_PAUSE_MS, this.#cued.signal);
      if (signal.aborted) return;

      this.#cued = new AbortController();
      await job();
      await pause(LEAST_PAUSE_MS, signal);
    }
  }
}
