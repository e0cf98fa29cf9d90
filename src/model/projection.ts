import type { Item } from './item.ts';
import type { Table } from './table.ts';

export interface Projected<Row> {
  row: Row;
  /** The first moment at which the clock alone could change the row. */
  recheckAt?: number;
}

/** Rechecks are filed by the quarter second, so that a heartbeat moves one in constant time. */
const SLOT_MS = 250;

/**
 * Keeps a table in step with a reducer's own state. The reducer marks what an input touched, and
 * `publish` rebuilds only those rows, once however often they were touched, and those now due.
 */
export class Projection<Row extends Item> {
  readonly #table: Table<Row>;
  readonly #project: (id: string, now: number) => Projected<Row> | null;
  readonly #touched = new Set<string>();
  readonly #shown = new Map<string, { key: string; recheckAt: number | undefined }>();
  readonly #slots = new Map<number, Set<string>>();

  /** `project` returns null for an id that should have no row. */
  constructor(table: Table<Row>, project: (id: string, now: number) => Projected<Row> | null) {
    this.#table = table;
    this.#project = project;
  }

  touch(id: string): void {
    this.#touched.add(id);
  }

  touchAll(): void {
    for (const id of this.#shown.keys()) this.#touched.add(id);
  }

  publish(now: number): void {
    this.#touchDue(now);

    for (const id of this.#touched) this.#rebuild(id, now);
    this.#touched.clear();
  }

  #touchDue(now: number): void {
    for (const [slot, ids] of this.#slots) {
      if (slot > slotOf(now)) continue;

      for (const id of ids) {
        if ((this.#shown.get(id)?.recheckAt ?? now) <= now) this.#touched.add(id);
      }
    }
  }

  #rebuild(id: string, now: number): void {
    const before = this.#shown.get(id);
    const after = this.#project(id, now);

    if (before?.recheckAt !== undefined) this.#unfile(id, before.recheckAt);
    if (before && before.key !== after?.row.key) this.#table.remove(before.key);

    if (after === null) {
      this.#shown.delete(id);
      return;
    }

    if (after.recheckAt !== undefined) this.#file(id, after.recheckAt);
    this.#shown.set(id, { key: after.row.key, recheckAt: after.recheckAt });
    this.#table.put(after.row);
  }

  #file(id: string, at: number): void {
    const ids = this.#slots.get(slotOf(at)) ?? new Set();
    this.#slots.set(slotOf(at), ids.add(id));
  }

  #unfile(id: string, at: number): void {
    const ids = this.#slots.get(slotOf(at));
    ids?.delete(id);
    if (ids?.size === 0) this.#slots.delete(slotOf(at));
  }
}

function slotOf(at: number): number {
  return Math.floor(at / SLOT_MS);
}
