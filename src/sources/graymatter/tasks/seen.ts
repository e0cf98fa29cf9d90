/** A repeat comes within seconds of its original. At least half of these are always held. */
export const MAX_IDS_SEEN = 60_000;

/**
 * The thread of each recent event, by its id. It forgets the older half at a stroke, because
 * deleting from the front of a Map one entry at a time grows slower with the Map.
 */
export class SeenIds {
  #recent = new Map<string, string>();
  #older = new Map<string, string>();

  threadOf(id: string): string | undefined {
    return this.#recent.get(id) ?? this.#older.get(id);
  }

  note(id: string, thread: string): void {
    if (this.#recent.size >= MAX_IDS_SEEN / 2) {
      this.#older = this.#recent;
      this.#recent = new Map();
    }

    this.#recent.set(id, thread);
  }
}
