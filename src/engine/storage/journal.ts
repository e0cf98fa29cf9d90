import type { SourceId } from '../../model/item.ts';
import type { InputEdit } from '../../model/source.ts';
import {
  type Entry,
  editLines,
  type ReadEntries,
  readEntries,
  readEntry,
  writeEntry,
} from '../journal/entry.ts';
import type { StorageStatus } from '../protocol.ts';
import type { Chunk, ChunkStore } from './chunks.ts';
import { describeStorageError } from './errors.ts';
import {
  type ChunkInfo,
  describeChunk,
  expiredChunks,
  JOURNAL_CAPS,
  type JournalCaps,
  totalOf,
} from './retention.ts';

/** IndexedDB takes chunks of this size a hundred times faster than single entries. */
const CHUNK_ENTRIES = 500;
const CHUNK_CHARACTERS = 500_000;

/** A chunk is written whole each time, so one that is stored at this size takes no more. */
const MAX_REWRITTEN_CHARACTERS = 50_000;

/** Retention drops whole chunks, so a quiet source must not stretch one over days. */
const CHUNK_SPAN_MS = 1_800_000;

/** What may wait in memory while the store is slow or failing. */
const MAX_WAITING_CHARACTERS = 16_000_000;

const NEVER_STORED = 'The browser could not store the events from this time.';
const DELETED =
  'The browser deleted the stored journal while the console was open, so a reload will lose earlier history.';

/** The chunk that is still being filled. It is written again as it grows. */
interface OpenChunk {
  id: number | undefined;
  lines: string[];
  info: Omit<ChunkInfo, 'id'>;
  saved: boolean;
}

/** One source's journal, for one backend and person. Failures show in `status()`. */
export class Journal {
  readonly #store: ChunkStore;
  readonly #name: string;
  readonly #mustKeep: (entry: Entry) => boolean;
  readonly #caps: JournalCaps;
  #stored: ChunkInfo[] = [];
  #open: OpenChunk[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #entriesAtLastCompaction = 0;
  #unreadable = 0;
  #problem: string | null = null;
  #restored = true;
  #lost = 0;
  #deletionsAtStart = Infinity;

  constructor(
    store: ChunkStore,
    name: string,
    mustKeep: (entry: Entry) => boolean,
    caps: JournalCaps = JOURNAL_CAPS,
  ) {
    this.#store = store;
    this.#name = name;
    this.#mustKeep = mustKeep;
    this.#caps = caps;
  }

  /**
   * Passes the stored entries to `take`, a chunk at a time. It returns how many it could not read.
   * What an earlier release stored goes through `remask` first, and is stored again so.
   */
  async restore(take: (entries: Entry[]) => number, remask?: InputEdit): Promise<void> {
    const remasked: Chunk[] = [];

    function parse(stored: Chunk): ReadEntries & { info: ChunkInfo } {
      const isOld = remask !== undefined && stored.masking === undefined;
      const chunk = isOld ? { ...stored, text: editLines(stored.text, remask) } : stored;
      if (isOld) remasked.push(chunk);

      const read = readEntries(chunk.text.split('\n'));
      return { ...read, info: describeChunk(chunk, read.entries) };
    }

    await this.#enqueue(async () => {
      const { chunks, unknownFormat } = await this.#store
        .read(this.#name, parse)
        .catch((error: unknown) => {
          this.#restored = false;
          throw error;
        });

      this.#deletionsAtStart = this.#store.deletions;
      this.#unreadable = unknownFormat;

      // In one go, so that no tab is shown a half-restored board.
      for (const { entries, unreadable, info } of chunks) {
        this.#unreadable += unreadable + take(entries);
        this.#stored.push(info);
      }

      // Last, so that a store that takes no writes can still be read.
      if (remasked.length > 0) await this.#store.write(remasked);
    });
  }

  /** Edits the stored inputs. Call it before `restore`. */
  async rewrite(edit: InputEdit): Promise<void> {
    await this.#enqueue(() =>
      this.#store.rewrite(this.#name, (chunk) => {
        const text = editLines(chunk.text, edit);
        return text === chunk.text ? chunk : { ...chunk, text };
      }),
    );
  }

  /** Takes over another journal's entries. Call it before `restore`. */
  async adopt(other: string): Promise<void> {
    await this.#enqueue(() => this.#store.moveJournal(other, this.#name));
  }

  append(entry: Entry): void {
    const line = writeEntry(entry);
    const chunk = this.#chunkWithRoom(entry);

    chunk.lines.push(line);
    chunk.saved = false;
    chunk.info.entries += 1;
    chunk.info.times.push(entry.at);
    chunk.info.characters += line.length + (chunk.lines.length > 1 ? 1 : 0);
    chunk.info.to = Math.max(chunk.info.to, entry.at);
  }

  async save(): Promise<void> {
    if (this.#open.every((chunk) => chunk.saved)) return;

    await this.#enqueue(async () => {
      const unsaved = (): OpenChunk[] => this.#open.filter((chunk) => !chunk.saved);

      // A store that has been failing is tried with one chunk, before it is offered megabytes.
      if (this.#problem !== null) await this.#write(unsaved().slice(0, 1));
      await this.#write(unsaved());

      this.#seal();
      this.#problem = null;
    });
  }

  /** Drops what is older than `before` or beyond the caps, except what must be kept. */
  async trim(before: number): Promise<void> {
    await this.#enqueue(async () => {
      // All at once: during a flood, a transaction for each would keep new entries waiting.
      const expired = expiredChunks(this.#stored, before, this.#caps);
      if (expired.length > 0) await this.#compact(expired);

      // What had to be kept may since have been superseded. Looking again each time it has
      // doubled keeps the cost per entry constant.
      if (totalOf(this.#compacted()).entries > 2 * this.#entriesAtLastCompaction + CHUNK_ENTRIES) {
        await this.#compact(this.#compacted());
        this.#entriesAtLastCompaction = totalOf(this.#compacted()).entries;
      }
    });
  }

  /** Saves, and waits for a trim that is under way: it would write under this journal's name. */
  async close(): Promise<void> {
    await this.save();
    await this.#queue;
  }

  /** Every entry, those that could not yet be stored included. */
  async entries(): Promise<ReadEntries> {
    const parse = ({ id, text }: Chunk): ReadEntries & { id: number } => ({
      id,
      ...readEntries(text.split('\n')),
    });

    const stored = await this.#enqueue(() => this.#store.read(this.#name, parse));
    const open = new Set(this.#open.map((chunk) => chunk.id));

    const chunks = [
      ...(stored?.chunks ?? []).filter((chunk) => !open.has(chunk.id)),
      ...this.#open.map((chunk) => readEntries(chunk.lines)),
    ];

    return {
      entries: chunks.flatMap((chunk) => chunk.entries),
      unreadable: chunks.reduce((sum, chunk) => sum + chunk.unreadable, stored?.unknownFormat ?? 0),
    };
  }

  times(): number[] {
    return [...this.#stored, ...this.#open.map((chunk) => chunk.info)].flatMap(
      ({ times }) => times,
    );
  }

  async erase(): Promise<void> {
    await this.#enqueue(async () => {
      this.#open = [];
      this.#stored = [];
      await this.#store.removeJournals((name) => name === this.#name);
    });
  }

  status(): StorageStatus {
    const chunks = [...this.#stored, ...this.#open.map((chunk) => chunk.info)];

    const problems = [
      this.#problem,
      !this.#restored && 'The stored journal could not be read, so earlier history is missing.',
      this.#store.deletions > this.#deletionsAtStart && DELETED,
      this.#lost > 0 && `${this.#lost} entries were never stored.`,
    ];

    return {
      ...totalOf(chunks),
      oldestAt: chunks.find((chunk) => !chunk.sifted)?.from ?? null,
      unreadable: this.#unreadable,
      problem: problems.filter(Boolean).join(' ') || null,
    };
  }

  #compacted(): ChunkInfo[] {
    return this.#stored.filter((chunk) => chunk.sifted);
  }

  #chunkWithRoom({ at, source }: Entry): OpenChunk {
    const last = this.#open.at(-1);
    if (last && !isFull(last) && at - last.info.from < CHUNK_SPAN_MS) return last;

    if (totalOf(this.#open.map((chunk) => chunk.info)).characters > MAX_WAITING_CHARACTERS) {
      this.#dropBuffered(source);
    }

    const info = { sifted: false, entries: 0, characters: 0, from: at, to: at, times: [] };
    const chunk: OpenChunk = { id: undefined, lines: [], info, saved: false };
    this.#open.push(chunk);

    return chunk;
  }

  /** Cuts the oldest chunk that waits in memory down to what must be kept, and marks the gap. */
  #dropBuffered(source: SourceId): void {
    const chunk = this.#open.find(({ info, saved }) => !saved && !info.sifted);
    if (!chunk) return;

    const { from, to } = chunk.info;
    const kept = this.#linesToKeep(chunk.lines);
    const lines = [
      ...kept,
      writeEntry({ at: from, source, gap: { from, to, reason: NEVER_STORED } }),
    ];

    this.#lost += chunk.lines.length - kept.length;
    chunk.lines = lines;
    chunk.info = {
      from,
      to,
      times: [from],
      sifted: true,
      entries: lines.length,
      characters: lines.join('\n').length,
    };
  }

  /** Unreadable lines are kept, because a later release may have written them. */
  #linesToKeep(lines: string[]): string[] {
    return lines.filter((line) => {
      const entry = readEntry(line);
      return entry === null || this.#mustKeep(entry);
    });
  }

  /** In one transaction: during a flood, a turn of the event loop for each would fall behind. */
  async #write(chunks: OpenChunk[]): Promise<void> {
    if (chunks.length === 0) return;

    const lengths = chunks.map(({ lines }) => lines.length);

    const ids = await this.#store.write(
      chunks.map(({ id, info, lines }) => {
        return { id, journal: this.#name, sifted: info.sifted, text: lines.join('\n') };
      }),
    );

    for (const [index, chunk] of chunks.entries()) {
      chunk.id = ids[index];
      chunk.saved = chunk.lines.length === lengths[index];
    }
  }

  /** Frees the memory of chunks that are full and stored. */
  #seal(): void {
    for (const chunk of this.#open.slice(0, -1)) {
      if (!chunk.saved || chunk.id === undefined) return;

      this.#open.shift();
      this.#stored.push({ ...chunk.info, id: chunk.id });
    }
  }

  /** Replaces chunks with one that holds only what must be kept of them. */
  async #compact(chunks: ChunkInfo[]): Promise<void> {
    const lengths = new Map(chunks.map(({ id, characters }) => [id, characters]));

    // Another worker may share this journal. A chunk that it has changed holds entries that our
    // reducer has not seen and cannot judge, so it is left to that worker or to the next reload.
    const isOurs = ({ id, journal, text }: Chunk): boolean =>
      journal === this.#name && text.length === lengths.get(id);

    const merged = await this.#store.merge([...lengths.keys()], isOurs, (ours) =>
      this.#linesToKeep(ours.flatMap((chunk) => chunk.text.split('\n'))).join('\n'),
    );

    this.#stored = this.#stored.filter((chunk) => !lengths.has(chunk.id));
    if (merged === null) return;

    this.#stored.push(describeChunk(merged, readEntries(merged.text.split('\n')).entries));
    this.#stored.sort((a, b) => a.id - b.id);
  }

  /** Runs one piece of storage work at a time. A failure becomes the journal's problem. */
  #enqueue<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const result = this.#queue.then(work).catch((error: unknown) => {
      this.#problem = describeStorageError(error);
      return undefined;
    });

    this.#queue = result;
    return result;
  }
}

function isFull({ info, id }: OpenChunk): boolean {
  const limit = id === undefined ? CHUNK_CHARACTERS : MAX_REWRITTEN_CHARACTERS;
  return info.entries >= CHUNK_ENTRIES || info.characters >= limit;
}
