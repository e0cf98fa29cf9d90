const NOTHING: ReadonlySet<never> = new Set();

/** A set of values for each key. A key with no values takes no memory. */
export class Groups<Value> {
  readonly #sets = new Map<string, Set<Value>>();

  static of<Value>(values: Iterable<Value>, keyOf: (value: Value) => string | null): Groups<Value> {
    const groups = new Groups<Value>();
    for (const value of values) groups.add(keyOf(value), value);
    return groups;
  }

  get(key: string): ReadonlySet<Value> {
    return this.#sets.get(key) ?? NOTHING;
  }

  list(key: string): Value[] {
    return [...this.get(key)];
  }

  keys(): string[] {
    return [...this.#sets.keys()];
  }

  /** A null key is no group, which spares callers a test for each optional reference. */
  add(key: string | null, value: Value): void {
    if (key !== null) this.#sets.set(key, (this.#sets.get(key) ?? new Set<Value>()).add(value));
  }

  delete(key: string | null, value: Value): void {
    if (key === null) return;

    const set = this.#sets.get(key);
    set?.delete(value);
    if (set?.size === 0) this.#sets.delete(key);
  }
}
