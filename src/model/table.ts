import type { Item } from './item.ts';

/** Rows by key, with word of each change. A row is replaced whole and never altered in place. */
export class Table<Row extends Item> {
  readonly #rows = new Map<string, Row>();
  readonly #listeners = new Set<(key: string) => void>();

  get size(): number {
    return this.#rows.size;
  }

  get(key: string): Row | undefined {
    return this.#rows.get(key);
  }

  all(): Row[] {
    return [...this.#rows.values()];
  }

  put(row: Row): void {
    this.#rows.set(row.key, row);
    this.#announce(row.key);
  }

  remove(key: string): void {
    if (this.#rows.delete(key)) this.#announce(key);
  }

  subscribe(listener: (key: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #announce(key: string): void {
    for (const listener of this.#listeners) listener(key);
  }
}
