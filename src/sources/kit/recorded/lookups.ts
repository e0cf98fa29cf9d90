import { isAnsweredByServer } from '../../../decisions/answerContext.ts';
import type { Config } from '../../../model/config.ts';
import type { Decision } from '../../../model/decision.ts';
import type { MergedRows } from './rows.ts';

/** The server hears of a request at about the same time as the page. This lets its record come. */
const WAIT_MS = 400;

/**
 * Asks the server about each of the source's own rows that has no record, and keeps the row off the
 * board until then. Otherwise a new browser would sound last week's alarms again.
 */
export class Lookups {
  readonly #rows: MergedRows;
  readonly #ask: (threads: string[]) => Promise<void>;
  readonly #unsubscribe: () => void;
  /** The keys of the rows that may be shown. */
  readonly #cleared = new Set<string>();
  readonly #waiting = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `ask` resolves once the records of those threads are held, or cannot be had. */
  constructor(rows: MergedRows, config: Config, ask: (threads: string[]) => Promise<void>) {
    const isHeldBack = (row: Decision): boolean =>
      isAnsweredByServer(row, config) && !this.#cleared.has(row.key);

    this.#rows = rows;
    this.#ask = ask;
    rows.isHeldBack = isHeldBack;

    this.#unsubscribe = rows.own.subscribe((key) => {
      const row = rows.unrecorded(key);

      if (row === undefined) this.#cleared.delete(key);
      else if (isHeldBack(row)) this.#askSoon(key);
    });
  }

  /** The threads of the own rows that have no record. */
  threads(keys: string[] = this.#allKeys()): string[] {
    return keys.flatMap((key) => this.#rows.unrecorded(key)?.id ?? []);
  }

  /** Lets own rows onto the board: the server has no record of them, or cannot be asked. */
  clear(keys: string[] = this.#allKeys()): void {
    for (const key of keys) {
      this.#cleared.add(key);
      this.#rows.touch(key);
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#unsubscribe();
  }

  #allKeys(): string[] {
    return this.#rows.own.all().map(({ key }) => key);
  }

  #askSoon(key: string): void {
    this.#waiting.add(key);

    this.#timer ??= setTimeout(async () => {
      const keys = [...this.#waiting];
      this.#waiting.clear();
      this.#timer = undefined;

      await this.#ask(this.threads(keys));
      this.clear(keys);
    }, WAIT_MS);
  }
}
