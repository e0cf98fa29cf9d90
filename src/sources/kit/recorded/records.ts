import { decisionKeyOf, decisionOf } from '../../../decisions/decision.ts';
import type { RequestRecord } from '../../../decisions/record.ts';
import type { Board } from '../../../model/board.ts';
import { type Decision, isInPlay } from '../../../model/decision.ts';
import type { Reducer } from '../../../model/source.ts';
import { activityOf } from './activity.ts';
import type { Input } from './inputs.ts';
import type { MergedRows } from './rows.ts';

/** The server has them all, and history asks it for older ones. */
const MAX_SETTLED = 2000;

/** Below this, the difference between two clocks is mostly the time that a message took. */
const CLOCK_TOLERANCE_MS = 5000;

interface Held {
  record: RequestRecord;
  row: Decision;
}

/** The newest copy that this page has of each of the server's records. */
export class RecordReducer implements Reducer<Input> {
  readonly #rows: MergedRows;
  readonly #activity: Board['activity'];
  readonly #held = new Map<string, Held>();
  /** The ids of those that need nobody any more, oldest first. */
  readonly #settled = new Set<string>();
  /** The ids of those that the server has sent since the stream last connected. */
  readonly #confirmed = new Set<string>();
  #erasedUntil = 0;

  newestVersion = 0;

  constructor(rows: MergedRows, activity: Board['activity']) {
    this.#rows = rows;
    this.#activity = activity;
  }

  apply(input: Input, arrivedAt: number): boolean {
    switch (input.kind) {
      case 'server-record':
        return this.#put(input.record, input.at, arrivedAt);
      case 'server-record-gone':
        return this.#remove(input.id);
      case 'server-records-erased':
        this.#erasedUntil = input.version;
        this.newestVersion = input.version;
        return true;
    }
  }

  publish(now: number): void {
    this.#rows.publish(now);
  }

  mustKeep(input: Input): boolean {
    if (input.kind !== 'server-record') return input.kind === 'server-records-erased';

    return this.get(input.record.id)?.version === input.record.version;
  }

  bookmark(): Input[] {
    return [{ kind: 'server-records-erased', version: this.newestVersion }];
  }

  get(id: string): RequestRecord | undefined {
    return this.#held.get(id)?.record;
  }

  inThread(thread: string): RequestRecord[] {
    return [...this.#held.values()]
      .map(({ record }) => record)
      .filter((record) => record.thread === thread);
  }

  /** From now on, a record counts as up to date only once the server has sent it again. */
  doubtAll(): void {
    this.#confirmed.clear();
  }

  /** The records that look as if they needed someone, and that the server has not sent again. */
  unconfirmed(): RequestRecord[] {
    return [...this.#held.values()]
      .filter(({ record, row }) => isInPlay(row) && !this.#confirmed.has(record.id))
      .map(({ record }) => record);
  }

  #put(record: RequestRecord, at: number, arrivedAt: number): boolean {
    const { id, version } = record;
    const before = this.#held.get(id);
    const row = rowOf(record, at, arrivedAt);

    // The reply to a vote can overtake the stream. Across connections, versions may start again.
    if (before && this.#confirmed.has(id) && version < before.record.version) return false;
    if (!before && this.#wasErasedHere(row)) return false;

    this.#confirmed.add(id);
    if (before && isSame(before, { record, row })) return false;

    this.newestVersion = Math.max(this.newestVersion, version);
    this.#held.set(id, { record, row });
    this.#rows.putRecorded(row);
    for (const line of activityOf(record)) this.#activity.add(line);

    this.#settled.delete(id);
    if (!isInPlay(row)) this.#settled.add(id);
    if (this.#settled.size > MAX_SETTLED) this.#evictOldest();

    return true;
  }

  #wasErasedHere(row: Decision): boolean {
    return row.version <= this.#erasedUntil && !isInPlay(row) && !this.#rows.hasOwnTwin(row);
  }

  /** One that hides the source's own row stays, or that row would take its place. */
  #evictOldest(): void {
    const [id = ''] = this.#settled;
    const held = this.#held.get(id);

    this.#settled.delete(id);
    if (held && !this.#rows.hasOwnTwin(held.row)) this.#remove(id);
  }

  #remove(id: string): boolean {
    const held = this.#held.get(id);
    if (held === undefined) return false;

    this.#held.delete(id);
    this.#settled.delete(id);
    this.#confirmed.delete(id);
    this.#rows.removeRecorded(decisionKeyOf(held.record));

    return true;
  }
}

/** The server's clock says what may still be done. The countdown is moved onto the page's clock. */
function rowOf(record: RequestRecord, at: number, arrivedAt: number): Decision {
  const row = decisionOf(record, at);
  const aheadMs = arrivedAt - at;

  if (!row.open || row.deadline === null || Math.abs(aheadMs) < CLOCK_TOLERANCE_MS) return row;
  return { ...row, deadline: { ...row.deadline, at: row.deadline.at + aheadMs } };
}

/** New guardrails change an open record without changing its version. */
function isSame(first: Held, second: Held): boolean {
  return (
    first.row.canRevoke === second.row.canRevoke &&
    JSON.stringify(first.record) === JSON.stringify(second.record)
  );
}
