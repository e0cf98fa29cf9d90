import { type Remote, wrap } from 'comlink';
import type { VerifierApi, Work } from './worker.ts';

export type { Work };

interface Running {
  worker: Worker;
  api: Remote<VerifierApi>;
}

/** A worker that starts when first needed, and again after it was stopped or failed. */
export class Verifier {
  #running: Running | null = null;
  readonly #abandon = new Set<(reason: Error) => void>();
  readonly #onWork: (work: Work) => void;

  constructor(onWork: (work: Work) => void = () => {}) {
    this.#onWork = onWork;
  }

  /** Call it early, so that the script is loaded before the network can fail. */
  start(): Running {
    if (this.#running) return this.#running;

    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }: MessageEvent<{ work?: Work }>) => {
      if (data.work) this.#onWork(data.work);
    });
    worker.addEventListener('error', () => {
      this.#end(new Error('The verifier did not start. Check the connection and reload the page.'));
    });

    this.#running = { worker, api: wrap<VerifierApi>(worker) };
    return this.#running;
  }

  call<Result>(use: (api: Remote<VerifierApi>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#abandon.add(reject);
      use(this.start().api)
        .then(resolve, reject)
        .finally(() => this.#abandon.delete(reject));
    });
  }

  /** Terminates the worker, because a busy one would not read a message that asks it to stop. */
  cancel(): void {
    if (this.#abandon.size > 0) this.#end(new Error('Cancelled.'));
  }

  #end(reason: Error): void {
    this.#running?.worker.terminate();
    this.#running = null;

    for (const reject of this.#abandon) reject(reason);
    this.#abandon.clear();
  }
}
