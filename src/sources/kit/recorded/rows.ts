import { type Decision, identitiesOf } from '../../../model/decision.ts';
import { Projection } from '../../../model/projection.ts';
import { Table } from '../../../model/table.ts';

/** Rows by key, and by each name under which another row could stand for the same request. */
class RowIndex {
  readonly rows = new Map<string, Decision>();
  readonly #keys = new Map<string, Set<string>>();

  keysOf(identity: string): Iterable<string> {
    return this.#keys.get(identity) ?? [];
  }

  has(identity: string): boolean {
    return this.#keys.has(identity);
  }

  set(key: string, row: Decision | undefined): void {
    const before = this.rows.get(key);

    for (const identity of before ? identitiesOf(before) : []) {
      const keys = this.#keys.get(identity);

      keys?.delete(key);
      if (keys?.size === 0) this.#keys.delete(identity);
    }

    for (const identity of row ? identitiesOf(row) : []) {
      this.#keys.set(identity, (this.#keys.get(identity) ?? new Set()).add(key));
    }

    if (row) this.rows.set(key, row);
    else this.rows.delete(key);
  }
}

/** The board's decisions for one source: the server's records, and the source's own other rows. */
export class MergedRows {
  /** The source writes here, in place of the board. */
  readonly own = new Table<Decision>();
  /** Whether an own row must stay off the board for now. Call `touch` when the answer changes. */
  isHeldBack: (row: Decision) => boolean = () => false;

  readonly #ownRows = new RowIndex();
  readonly #recorded = new RowIndex();
  readonly #projection: Projection<Decision>;

  constructor(board: Table<Decision>) {
    this.#projection = new Projection(board, (key) => {
      const row = this.get(key);
      return row && (row.isRecorded || !this.isHeldBack(row)) ? { row } : null;
    });

    this.own.subscribe((key) => {
      this.#ownRows.set(key, this.own.get(key));
      this.touch(key);
    });
  }

  get(key: string): Decision | undefined {
    return this.#recorded.rows.get(key) ?? this.unrecorded(key);
  }

  /** The source's own row, unless a record stands for the same request. */
  unrecorded(key: string): Decision | undefined {
    const row = this.own.get(key);
    return row && identitiesOf(row).some((each) => this.#recorded.has(each)) ? undefined : row;
  }

  hasOwnTwin(recorded: Decision): boolean {
    return identitiesOf(recorded).some((identity) => this.#ownRows.has(identity));
  }

  putRecorded(row: Decision): void {
    this.removeRecorded(row.key);
    this.#recorded.set(row.key, row);
    this.#touchWithTwins(row);
  }

  removeRecorded(key: string): void {
    const row = this.#recorded.rows.get(key);

    this.#recorded.set(key, undefined);
    if (row) this.#touchWithTwins(row);
  }

  touch(key: string): void {
    this.#projection.touch(key);
  }

  publish(now: number): void {
    this.#projection.publish(now);
  }

  #touchWithTwins(row: Decision): void {
    this.touch(row.key);

    for (const identity of identitiesOf(row)) {
      for (const key of this.#ownRows.keysOf(identity)) this.touch(key);
    }
  }
}
