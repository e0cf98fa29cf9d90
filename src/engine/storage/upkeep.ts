import type { Config } from '../../model/config.ts';
import type { StorageStatus } from '../protocol.ts';
import type { Registration } from '../sources.ts';
import type { ChunkStore } from './chunks.ts';

const DEMO = 'demo';

/** Journals are kept apart for each backend and person. */
export function journalName(source: Registration, config: Config, username: string | null): string {
  return `${backendPrefix(source, config)}${encodeURIComponent(username ?? '')}`;
}

function backendPrefix(source: Registration, config: Config): string {
  const backend = encodeURIComponent(source.backend(config) ?? '');
  return `${config.demo ? DEMO : 'real'}/${source.id}/${backend}/`;
}

/** Each run of the demo is a new backend, and nobody will open its journal again. */
export async function removeOldDemos(
  chunks: ChunkStore,
  sources: Registration[],
  config: Config,
): Promise<void> {
  const current = sources.map((source) => backendPrefix(source, config));

  const isOldDemo = (name: string): boolean =>
    name.startsWith(`${DEMO}/`) && !current.some((prefix) => name.startsWith(prefix));

  // A store that fails here fails the journals too, and they report it.
  await chunks.removeJournals(isOldDemo).catch(() => {});
}

export function combineStorage(journals: StorageStatus[]): StorageStatus {
  const sum = (figure: 'entries' | 'characters' | 'unreadable'): number =>
    journals.reduce((total, journal) => total + journal[figure], 0);

  const starts = journals.flatMap((journal) => journal.oldestAt ?? []);

  return {
    entries: sum('entries'),
    characters: sum('characters'),
    unreadable: sum('unreadable'),
    oldestAt: starts.length > 0 ? Math.min(...starts) : null,
    problem: journals.find((journal) => journal.problem !== null)?.problem ?? null,
  };
}
