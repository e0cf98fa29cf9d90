import { keepNewest } from './bounded.ts';

const MAX_ENTRIES = 2_000;

/** What a stand-in saw, oldest first, for a test to read or wait on. */
export class Log<Entry> {
  readonly #entries: Entry[] = [];
  readonly #listeners = new Set<(entry: Entry) => void>();

  add(entry: Entry): void {
    this.#entries.push(entry);
    keepNewest(this.#entries, MAX_ENTRIES);
    for (const listener of this.#listeners) listener(entry);
  }

  all(): Entry[] {
    return [...this.#entries];
  }

  clear(): void {
    this.#entries.length = 0;
  }

  /** The first entry that matches, whether it has come already or is still to come. */
  waitFor(matches: (entry: Entry) => boolean = () => true, giveUp?: AbortSignal): Promise<Entry> {
    const earlier = this.#entries.find(matches);
    return earlier === undefined ? this.next(matches, giveUp) : Promise.resolve(earlier);
  }

  /** The first matching entry from now on. Once given up, the promise never settles. */
  next(matches: (entry: Entry) => boolean = () => true, giveUp?: AbortSignal): Promise<Entry> {
    return new Promise((resolve) => {
      const listener = (entry: Entry): void => {
        if (!matches(entry)) return;
        this.#listeners.delete(listener);
        resolve(entry);
      };
      this.#listeners.add(listener);
      giveUp?.addEventListener('abort', () => this.#listeners.delete(listener));
    });
  }
}
