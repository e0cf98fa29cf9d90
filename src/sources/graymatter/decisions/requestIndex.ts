import { type Change, eventKey } from '../../../decisions/busEvents.ts';
import type { RequestRecord } from '../../../decisions/record.ts';

interface Entry {
  record: RequestRecord;
  /** Every key that has led to it. */
  keys: Set<string>;
}

/** A page's own records in memory, oldest first, with the keys by which the rules find them. */
export class RequestIndex {
  readonly #entries = new Map<string, Entry>();
  readonly #links = new Map<string, string>();
  readonly #threads = new Map<string, Set<string>>();
  readonly #touched: (id: string) => void;

  constructor(touched: (id: string) => void) {
    this.#touched = touched;
  }

  get size(): number {
    return this.#entries.size;
  }

  get(id: string): RequestRecord | undefined {
    return this.#entries.get(id)?.record;
  }

  find(key: string): RequestRecord | undefined {
    const id = this.#links.get(key);
    return id === undefined ? undefined : this.get(id);
  }

  /** The request that an event made, or was about. */
  ofEvent(eventId: string): RequestRecord | undefined {
    return this.find(eventKey(eventId));
  }

  inThread(thread: string): RequestRecord[] {
    return [...(this.#threads.get(thread) ?? [])].flatMap((id) => this.get(id) ?? []);
  }

  all(): RequestRecord[] {
    return [...this.#entries.values()].map(({ record }) => record);
  }

  store({ records, links }: Change): void {
    for (const record of records) this.put(record);
    for (const [key, id] of links) this.link(key, id);
  }

  put(record: RequestRecord): void {
    const { id, thread } = record;

    this.#entries.set(id, { record, keys: this.#entries.get(id)?.keys ?? new Set() });
    this.#threads.set(thread, (this.#threads.get(thread) ?? new Set<string>()).add(id));
    this.#touched(id);
  }

  link(key: string, id: string | null): void {
    if (id === null) {
      this.#links.delete(key);
      return;
    }

    this.#links.set(key, id);
    this.#entries.get(id)?.keys.add(key);
  }

  remove({ id, thread }: RequestRecord): void {
    for (const key of this.#entries.get(id)?.keys ?? []) {
      if (this.#links.get(key) === id) this.#links.delete(key);
    }

    const siblings = this.#threads.get(thread);
    siblings?.delete(id);
    if (siblings?.size === 0) this.#threads.delete(thread);

    this.#touched(id);
    this.#entries.delete(id);
  }
}
