/** How much of a full map goes at once. Finding the oldest entry anew each time is not O(1). */
const EVICTED_SHARE = 0.05;

/** A map that, past its cap, drops the entries that were added or refreshed longest ago. */
export class BoundedMap<Key, Value> {
  readonly #entries = new Map<Key, Value>();
  readonly #cap: number;
  readonly #onEvict: (key: Key, value: Value) => void;

  constructor(cap: number, onEvict: (key: Key, value: Value) => void = () => {}) {
    this.#cap = cap;
    this.#onEvict = onEvict;
  }

  get size(): number {
    return this.#entries.size;
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: Key, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, value);

    if (this.#entries.size > this.#cap) this.#evict();
  }

  delete(key: Key): void {
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
  }

  #evict(): void {
    const kept = Math.ceil(this.#cap * (1 - EVICTED_SHARE));

    for (const [key, value] of this.#entries) {
      if (this.#entries.size <= kept) return;

      this.#entries.delete(key);
      this.#onEvict(key, value);
    }
  }
}

/** The items that must go to leave `cap` of them: those that sort first. */
export function excess<Item>(
  items: Item[],
  cap: number,
  compare: (first: Item, second: Item) => number,
): Item[] {
  return items.length > cap ? items.sort(compare).slice(0, items.length - cap) : [];
}
