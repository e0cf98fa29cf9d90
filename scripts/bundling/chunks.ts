import type { Rolldown } from 'vite';

const IN_PAGE_AND_ENGINE = anyOf(
  /preload-helper/,
  /node_modules.(valibot|comlink)/,
  /\?for-sources$/,
  /src.model.(?!thread)\w+\.ts/,
  /swarmd.rest.(client|fields)/,
);

const IN_ENGINE_ONLY = anyOf(/node_modules.idb/, /src.journal/, /^[^\0].*src.engine.(?!client)/);

/** Less signing in, and what a person can start. */
const IN_BUS_SOURCE = anyOf(
  /stompjs/,
  /sources.graymatter.(?!link.signIn|act.(errands|command|records|workflows))/,
);

/** Less what only the Sessions and Workspace views, or the page, read. */
const IN_DAEMON_SOURCE = anyOf(
  /eventsource-parser/,
  /sources.swarmd.(?!rest.(transcript|stored|workspace|spend))/,
);

/** Left alone, the bundler makes a dozen small files of the first view, which gzip poorly. */
export const CHUNKS: Rolldown.CodeSplittingGroup[] = [
  { name: 'common', test: IN_PAGE_AND_ENGINE },
  { name: 'page', tags: ['$initial'], test: (id) => !IN_ENGINE_ONLY.test(id) },
  { name: 'graymatter', test: IN_BUS_SOURCE, includeDependenciesRecursively: false },
  { name: 'swarmd', test: IN_DAEMON_SOURCE, includeDependenciesRecursively: false },
];

export function isInFirstView(output: Rolldown.OutputChunk | Rolldown.OutputAsset): boolean {
  if (output.type === 'asset') return false;
  return output.isEntry || CHUNKS.some(({ name }) => name === output.name);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}
