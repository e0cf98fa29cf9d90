import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import * as v from 'valibot';
import { JOURNAL_VERSION } from '../../journal/entry.ts';

const chunkSchema = v.object({
  id: v.number(),
  version: v.literal(JOURNAL_VERSION),
  /** Which backend and person it belongs to. */
  journal: v.string(),
  /** Past retention: it holds only entries that had to be kept. */
  sifted: v.boolean(),
  /** Entries, one a line. One string is far cheaper to store than many objects. */
  text: v.string(),
});

export type Chunk = v.InferOutput<typeof chunkSchema>;

export type ChunkDraft = Omit<Chunk, 'id' | 'version'> & { id?: number };

interface Layout extends DBSchema {
  chunks: { key: number; value: unknown; indexes: { journal: string } };
}

/** The browser's journals, in IndexedDB. Ids rise, so they give the order of writing. */
export class ChunkStore {
  #opening: Promise<IDBPDatabase<Layout>> | null = null;
  readonly #name: string;

  constructor(name = 'swarmdeck') {
    this.#name = name;
  }

  /** Chunks written by a later release are left alone, and counted. */
  async read(journal: string): Promise<{ chunks: Chunk[]; foreign: number }> {
    const stored = await (await this.#database()).getAllFromIndex('chunks', 'journal', journal);
    const chunks = stored.filter((chunk) => v.is(chunkSchema, chunk));

    return { chunks, foreign: stored.length - chunks.length };
  }

  async get(id: number): Promise<Chunk | null> {
    const stored = await (await this.#database()).get('chunks', id);
    return v.is(chunkSchema, stored) ? stored : null;
  }

  /** Writes a chunk and removes those that it replaces, all or nothing. Returns its id. */
  async write({ id, ...draft }: ChunkDraft, replaced: number[] = []): Promise<number> {
    const chunk = { ...draft, version: JOURNAL_VERSION, ...(id === undefined ? {} : { id }) };
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');

    const removals = replaced.map((each) => store.delete(each));
    const [written] = await Promise.all([store.put(chunk), ...removals, done]);

    return written;
  }

  async remove(ids: number[]): Promise<void> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');
    await Promise.all([...ids.map((id) => store.delete(id)), done]);
  }

  async removeJournals(doomed: (journal: string) => boolean): Promise<void> {
    const index = (await this.#database()).transaction('chunks').store.index('journal');
    const ids: number[] = [];

    for (let at = await index.openKeyCursor(); at; at = await at.continue()) {
      if (doomed(at.key)) ids.push(at.primaryKey);
    }

    await this.remove(ids);
  }

  async moveJournal(from: string, to: string): Promise<void> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');
    const stored = await store.index('journal').getAll(from);
    const chunks = stored.filter((chunk) => v.is(chunkSchema, chunk));

    await Promise.all([...chunks.map((chunk) => store.put({ ...chunk, journal: to })), done]);
  }

  async #database(): Promise<IDBPDatabase<Layout>> {
    this.#opening ??= openDB<Layout>(this.#name, 1, {
      upgrade(database): void {
        const store = database.createObjectStore('chunks', { keyPath: 'id', autoIncrement: true });
        store.createIndex('journal', 'journal');
      },
      // Clearing the site's data closes the database under us. The next use opens a new one.
      terminated: () => {
        this.#opening = null;
      },
    });

    return this.#opening;
  }
}
