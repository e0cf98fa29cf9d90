/** A parent follows its child within moments, so only the newest few are worth the memory. */
const MAX_EARLY_EVENTS = 1000;

/**
 * Holds answers and reports whose parent has not come yet, so that they can be applied in order of
 * cause. When an event has been applied, apply what `release` returns for its id, and so on.
 */
export class EarlyEvents<Held> {
  /** In order of arrival. */
  readonly #all = new Set<{ parent: string; held: Held }>();
  readonly #byParent = new Map<string, { parent: string; held: Held }[]>();

  hold(parent: string, held: Held): void {
    const entry = { parent, held };
    const siblings = this.#byParent.get(parent) ?? [];

    siblings.push(entry);
    this.#byParent.set(parent, siblings);
    this.#all.add(entry);

    if (this.#all.size > MAX_EARLY_EVENTS) this.#dropOldest();
  }

  awaits(parent: string): boolean {
    return this.#byParent.has(parent);
  }

  /** What waited for this event, in order of arrival. It is held no longer. */
  release(parent: string): Held[] {
    const entries = this.#byParent.get(parent) ?? [];

    this.#byParent.delete(parent);
    for (const entry of entries) this.#all.delete(entry);

    return entries.map(({ held }) => held);
  }

  #dropOldest(): void {
    const [oldest] = this.#all;
    if (oldest === undefined) return;

    const siblings = this.#byParent.get(oldest.parent) ?? [];

    this.#all.delete(oldest);
    siblings.shift();
    if (siblings.length === 0) this.#byParent.delete(oldest.parent);
  }
}
