import { proxy, type Remote, wrap } from 'comlink';
import type { Setup, TabListener } from './protocol.ts';
import type { Tab } from './tab.ts';
import type { Attach } from './worker.ts';
import workerUrl from './worker.ts?worker&url';

export type * from './protocol.ts';

export type EngineClient = Remote<Tab>;

/** Joins the engine that other tabs already run, or starts it. */
export function connectEngine(setup: Setup, listener: TabListener): Promise<EngineClient> {
  // The name decides which tabs share a worker: those of one console with one configuration.
  const name = `swarmdeck ${JSON.stringify([setup.baseUrl, setup.config])}`;
  const options: WorkerOptions = { type: 'module', name };

  const worker =
    'SharedWorker' in globalThis
      ? new SharedWorker(workerUrl, options)
      : new Worker(workerUrl, options);

  const attach = wrap<Attach>('port' in worker ? worker.port : worker);

  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("The console's worker could not be started."));
    attach(setup, proxy(listener)).then(resolve, reject);
  });
}
