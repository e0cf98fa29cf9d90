import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import {
  type Entry,
  JOURNAL_VERSION,
  readEntries,
  writeEntry,
} from '../../src/engine/journal/entry.ts';
import { errorCode, errorMessage } from '../userError.ts';

const FORMAT = 'swarmdeck-watch';

const Header = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ format: v.literal(FORMAT), version: v.number() }),
);

/**
 * The watcher's journal on disk: a header line, then one entry a line. Writes are synchronous, so
 * what was added is with the kernel before the next event is read, and outlives a SIGKILL.
 * A disk that fails costs only the file: the watch goes on in memory, and `problem` says so.
 */
export class JournalFile {
  /** Why the file is not being kept, as a sentence. */
  problem: string | null = null;

  readonly #path: string;
  readonly #backend: string;
  #isOurs = true;

  constructor(path: string, backend: string) {
    this.#path = path;
    this.#backend = backend;
  }

  /** Every entry that can be read. A torn line costs only itself. */
  read(): Entry[] {
    let lines: string[];

    try {
      lines = readFileSync(this.#path, 'utf8').split('\n');
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.#leaveAlone(errorMessage(error));
      return [];
    }

    const header = v.safeParse(Header, lines[0]);

    if (header.success && header.output.version > JOURNAL_VERSION) {
      this.#leaveAlone(`a newer Swarmdeck wrote ${this.#path}`);
      return [];
    }

    return readEntries(lines).entries;
  }

  /** Replaces the file in one step, so that a crash leaves either the old one or the new. */
  rewrite(entries: Entry[]): void {
    const header = { format: FORMAT, version: JOURNAL_VERSION, backend: this.#backend };
    const draft = `${this.#path}.draft`;

    this.#write(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${JSON.stringify(header)}\n${linesOf(entries)}`, {
        mode: 0o600,
        flush: true,
      });
      renameSync(draft, this.#path);
    });
  }

  append(entries: Entry[]): void {
    this.#write(() => appendFileSync(this.#path, linesOf(entries), { mode: 0o600 }));
  }

  #write(write: () => void): void {
    if (!this.#isOurs) return;

    try {
      write();
      this.problem = null;
    } catch (error) {
      this.#report(errorMessage(error));
    }
  }

  #leaveAlone(cause: string): void {
    this.#isOurs = false;
    this.#report(cause);
  }

  #report(cause: string): void {
    this.problem = `The server cannot store its journal (${cause}), so a restart will lose the requests that it has seen.`;
  }
}

function linesOf(entries: Entry[]): string {
  return entries.map((entry) => `${writeEntry(entry)}\n`).join('');
}
