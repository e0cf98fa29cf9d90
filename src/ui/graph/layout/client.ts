import { wrap } from 'comlink';
import type { Layout } from './geometry.ts';
import type { LayoutRequest, place } from './place.ts';

type Placer = (request: LayoutRequest) => Promise<Layout>;

let placer: Placer | undefined;

/** One worker serves every graph on the page. It starts with the first request. */
export function placeInWorker(request: LayoutRequest): Promise<Layout> {
  placer ??= startWorker();
  return placer(request);
}

function startWorker(): Placer {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const remote = wrap<typeof place>(worker);

  return (request) =>
    new Promise((resolve, reject) => {
      // A worker whose script did not load would otherwise just never answer.
      function giveUp(): void {
        placer = undefined;
        reject(new Error('The layout worker did not start.'));
      }

      worker.addEventListener('error', giveUp);

      remote(request)
        .then(resolve, reject)
        .finally(() => worker.removeEventListener('error', giveUp));
    });
}
