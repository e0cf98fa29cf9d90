import type { Network } from '../../model/source.ts';
import type { StorageStatus } from '../protocol.ts';
import type { Registration } from '../sources.ts';
import type { ChunkStore } from './chunks.ts';

const DEMO = 'demo';

/** Journals are kept apart for each console, backend and person. The name is a stored format. */
export function journalName(
  source: Registration,
  network: Network,
  username: string | null,
): string {
  return `${backendPrefix(source, network)}${encodeURIComponent(username ?? '')}`;
}

/** Two consoles under one origin share a database, and may each call its own daemon "local". */
function backendPrefix(source: Registration, { config, baseUrl }: Network): string {
  const parts = [new URL(baseUrl).pathname, source.id, source.backend(config) ?? ''];
  return `${config.demo ? DEMO : 'real'}/${parts.map(encodeURIComponent).join('/')}/`;
}

function isOfBackend(name: string, sources: Registration[], network: Network): boolean {
  return sources.some((source) => name.startsWith(backendPrefix(source, network)));
}

/** Also those of people who left without signing out. */
export function removeAllUsersJournals(
  chunks: ChunkStore,
  sources: Registration[],
  network: Network,
): Promise<void> {
  return chunks.removeJournals((name) => isOfBackend(name, sources, network));
}

/** Each run of the demo is a new backend, and nobody will open its journal again. */
export async function removeOldDemos(
  chunks: ChunkStore,
  sources: Registration[],
  network: Network,
): Promise<void> {
  const isOldDemo = (name: string): boolean =>
    name.startsWith(`${DEMO}/`) && !isOfBackend(name, sources, network);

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
