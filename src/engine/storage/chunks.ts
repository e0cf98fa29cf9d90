import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import * as v from 'valibot';
import { JOURNAL_VERSION, MASKING_VERSION } from '../journal/entry.ts';

const chunkSchema = v.object({
  id: v.number(),
  version: v.literal(JOURNAL_VERSION),
  /** Which backend and person it belongs to. */
  journal: v.string(),
  /** Compacted: it holds only the entries that must outlive retention. The name is a stored format. */
  sifted: v.boolean(),
  /** Absent where it was written before masks were numbered and digests keyed. */
  masking: v.optional(v.number()),
  /** Entries, one a line. One string is far cheaper to store than many objects. */
  text: v.string(),
});

export type Chunk = v.InferOutput<typeof chunkSchema>;

export type ChunkDraft = Omit<Chunk, 'id' | 'version' | 'masking'> & { id?: number };

interface Layout extends DBSchema {
  chunks: { key: number; value: unknown; indexes: { journal: string } };
}

/** The browser's journals, in IndexedDB. Ids rise, so they give the order of writing. */
export class ChunkStore {
  /** How often the database was deleted from outside while it was open. */
  deletions = 0;
  #opening: Promise<IDBPDatabase<Layout>> | null = null;
  readonly #name: string;

  constructor(name = 'swarmdeck') {
    this.#name = name;
  }

  /**
   * Chunks written by a later release are left alone, and counted. `convert` is given each chunk as
   * it arrives, so that its work overlaps with the browser's reading of the next.
   */
  async read<Result>(
    journal: string,
    convert: (chunk: Chunk) => Result,
  ): Promise<{ chunks: Result[]; unknownFormat: number }> {
    const { store, done } = (await this.#database()).transaction('chunks');

    async function readOne(id: number): Promise<Result[]> {
      const stored = await store.get(id);
      return v.is(chunkSchema, stored) ? [convert(stored)] : [];
    }

    async function readAll(): Promise<Result[][]> {
      return Promise.all((await store.index('journal').getAllKeys(journal)).map(readOne));
    }

    const [read] = await Promise.all([readAll(), done]);
    const chunks = read.flat();

    return { chunks, unknownFormat: read.length - chunks.length };
  }

  /** Adds chunks, or replaces those with their ids: all of them or none. Returns the ids. */
  async write(drafts: ChunkDraft[]): Promise<number[]> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');
    const writing = Promise.all(drafts.map((draft) => store.put(toStored(draft))));

    const [ids] = await Promise.all([writing, done]);
    return ids;
  }

  /**
   * Merges chunks into the first of them, in one transaction, so that no other worker's write can
   * fall in between. Only those that `isOurs` accepts are touched. An empty text leaves no chunk.
   */
  async merge(
    ids: number[],
    isOurs: (chunk: Chunk) => boolean,
    textOf: (chunks: Chunk[]) => string,
  ): Promise<Chunk | null> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');

    async function rewrite(): Promise<Chunk | null> {
      const stored = await Promise.all(ids.map((id) => store.get(id)));
      const chunks = stored.filter((chunk) => v.is(chunkSchema, chunk)).filter(isOurs);

      const [first] = chunks;
      const text = textOf(chunks);
      const merged = first && text !== '' ? { ...first, sifted: true, text } : null;

      await Promise.all(chunks.map((chunk) => store.delete(chunk.id)));
      if (merged) await store.put(merged);

      return merged;
    }

    const [merged] = await Promise.all([rewrite(), done]);
    return merged;
  }

  /** Changes a journal's chunks in order, and all or none. `edit` returns a chunk to leave it be. */
  async rewrite(journal: string, edit: (chunk: Chunk) => Chunk): Promise<void> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');

    async function walk(): Promise<void> {
      for (
        let at = await store.index('journal').openCursor(journal);
        at;
        at = await at.continue()
      ) {
        const edited = v.is(chunkSchema, at.value) ? edit(at.value) : at.value;
        if (edited !== at.value) await at.update(edited);
      }
    }

    await Promise.all([walk(), done]);
  }

  async removeJournals(shouldRemove: (journal: string) => boolean): Promise<void> {
    const index = (await this.#database()).transaction('chunks').store.index('journal');
    const ids: number[] = [];

    for (let at = await index.openKeyCursor(); at; at = await at.continue()) {
      if (shouldRemove(at.key)) ids.push(at.primaryKey);
    }

    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');
    await Promise.all([...ids.map((id) => store.delete(id)), done]);
  }

  async moveJournal(from: string, to: string): Promise<void> {
    const { store, done } = (await this.#database()).transaction('chunks', 'readwrite');

    async function move(): Promise<void> {
      const stored = await store.index('journal').getAll(from);
      const chunks = stored.filter((chunk) => v.is(chunkSchema, chunk));

      await Promise.all(chunks.map((chunk) => store.put({ ...chunk, journal: to })));
    }

    await Promise.all([move(), done]);
  }

  async #database(): Promise<IDBPDatabase<Layout>> {
    this.#opening ??= openDB<Layout>(this.#name, 1, {
      upgrade(database): void {
        const store = database.createObjectStore('chunks', { keyPath: 'id', autoIncrement: true });
        store.createIndex('journal', 'journal');
      },
      // Clearing the site's data closes the database under us. The next use opens a new one.
      terminated: () => {
        this.deletions += 1;
        this.#opening = null;
      },
      // A later release cannot change the layout, or even start, until this one lets go.
      blocking: (_, newVersion) => {
        if (newVersion === null) this.deletions += 1;

        void this.#opening?.then((database) => database.close());
        this.#opening = null;
      },
    });

    try {
      return await this.#opening;
    } catch (error) {
      // The person may allow site data, or free some space, without a reload.
      this.#opening = null;
      throw error;
    }
  }
}

/** A key that is present but undefined is an error to IndexedDB, not a request for a new one. */
function toStored({ id, ...draft }: ChunkDraft): object {
  return {
    ...draft,
    version: JOURNAL_VERSION,
    masking: MASKING_VERSION,
    ...(id === undefined ? {} : { id }),
  };
}
