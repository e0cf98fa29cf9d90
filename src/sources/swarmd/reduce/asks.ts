import type { Board } from '../../../model/board.ts';
import type { Decision } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import { Projection } from '../../../model/projection.ts';
import { callSignature, endsSession, type SessionEvent } from '../../../sessions/event.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';
import { type Ask, type InputOf, refOf, revisionOf } from '../inputs.ts';
import { announcedAsk, askNamedBy, resolutionIn } from './askEvents.ts';
import { type AskRecord, EMPTY_RECORD, type Resolution } from './askRecord.ts';
import { askRow } from './askRows.ts';
import type { RecentCalls } from './calls.ts';

/** Asks that are not on the daemon's lists: the history. A listed ask is never dropped. */
export const MAX_CLOSED_ASKS = 10_000;

/** Calls that were approved and have not been seen to finish. */
const MAX_AWAITED_CALLS = 1_000;

/** Permission requests and questions. The daemon's lists open them, and its events close them. */
export class Asks {
  readonly #onList = new Map<string, AskRecord>();
  readonly #offList: BoundedMap<string, AskRecord>;
  /** Those that have left the list, and whose outcome the stream may yet bring. */
  readonly #settling = new Set<AskRecord>();
  readonly #awaitedCalls = new BoundedMap<string, AskRecord>(MAX_AWAITED_CALLS);
  readonly #rows: Projection<Decision>;
  readonly #calls: RecentCalls;
  #database = 0;
  #replaced = 0;

  constructor(board: Board, calls: RecentCalls) {
    this.#calls = calls;

    this.#rows = new Projection(board.decisions, (rowId, now) => {
      const record = this.#byRowId(rowId);
      return record ? askRow(record, now) : null;
    });

    this.#offList = new BoundedMap(MAX_CLOSED_ASKS, (rowId) => {
      this.#rows.touch(rowId);
      board.evicted('swarmd', 'closed requests', 1);
    });
  }

  get(ref: string): AskRecord | undefined {
    return this.#byRowId(this.#rowIdOf(ref));
  }

  /** The ask behind a row. */
  behind(key: string): AskRecord | undefined {
    return this.#byRowId(key.slice(keyOf('swarmd', '').length));
  }

  /** The ask behind a row, if its id still names it at the daemon. */
  byKey(key: string): AskRecord | undefined {
    const record = this.behind(key);
    return record && this.get(record.ref) === record ? record : undefined;
  }

  /** Those that the daemon listed at the last poll, less any that have since been closed. */
  open(): AskRecord[] {
    return [...this.#onList.values()];
  }

  applyListed(ask: Ask, arrivedAt: number): void {
    const record = this.#record(refOf(ask), arrivedAt);

    // If the request has changed, an earlier answer no longer applies.
    const changed = record.listed !== null && revisionOf(record.listed) !== revisionOf(ask);
    if (changed || endedBefore(record.resolution, ask)) this.#startOver(record, arrivedAt);

    record.listed = ask;
    record.restored = false;
    record.unlisted = null;
    this.#settling.delete(record);
    this.#file(record);
  }

  applyUnlisted({ ref, seq }: InputOf<'unlisted'>, arrivedAt: number): void {
    const record = this.get(ref);
    if (!record) return;

    record.unlisted = { seq, at: arrivedAt, caughtUp: false };
    this.#settling.add(record);
    this.#file(record);
  }

  applyRestored(): void {
    for (const record of this.open()) {
      record.restored = true;
      this.#rows.touch(record.rowId);
    }
  }

  applyAnswer({ ref, answer }: InputOf<'answer'>, at: number): void {
    const record = this.get(ref);
    if (!record?.listed) return;

    record.answer = { ...answer, at, step: 'sending', detail: null };
    this.#rows.touch(record.rowId);
  }

  applyAnswerStep({ ref, step, detail }: InputOf<'answer-step'>): void {
    const record = this.get(ref);
    if (!record?.answer) return;

    record.answer = { ...record.answer, step, detail };
    this.#rows.touch(record.rowId);
  }

  /** Returns whether the decision history rests on the event. */
  applyEvent(
    event: SessionEvent,
    at: number,
    arrivedAt: number,
    origin: () => Ask['origin'],
  ): boolean {
    if (event.type === 'tool.completed') return this.#completeCall(event, at);
    if (event.type === 'run.result' && endsSession(event)) return this.#endRun(event, at);

    const name = askNamedBy(event);
    if (name === null) return false;

    const record = this.#record(refOf(name), arrivedAt);
    const resolution = resolutionIn(event, at);

    if (resolution) {
      this.#resolve(record, resolution, event.sessionId);
    } else if (!event.type.endsWith('.resolved')) {
      if (record.resolution && record.resolution.at < at) this.#startOver(record, arrivedAt);

      record.announced = announcedAsk(event, at, origin());
      record.call = this.#calls.find(event.sessionId, record.announced?.display ?? '');
    }

    this.#file(record);
    return true;
  }

  /** History stays. Whatever was open went with the old database. */
  reset(at: number): void {
    for (const record of [...this.open(), ...this.#settling]) this.#withdraw(record, at);

    this.#settling.clear();
    this.#awaitedCalls.clear();
    this.#database += 1;
  }

  /** `cursor` is the newest event that has been read. */
  publish(cursor: number, now: number): void {
    for (const record of this.#settling) {
      if (record.unlisted === null || record.unlisted.seq > cursor) continue;

      record.unlisted.caughtUp = true;
      this.#settling.delete(record);
      this.#rows.touch(record.rowId);
    }

    this.#rows.publish(now);
  }

  #resolve(record: AskRecord, resolution: Resolution, sessionId: string | null): void {
    // A poll can be ahead of the stream, which then tells how the ask before this one ended.
    const before = record.earlier;

    if (before && endedBefore(resolution, record.listed)) {
      if (before.resolution?.state === 'withdrawn') before.resolution = resolution;
      this.#rows.touch(before.rowId);
      return;
    }

    // The daemon acts on the first answer, and so do we.
    if (record.resolution && record.resolution.state !== 'withdrawn') return;
    record.resolution = resolution;

    if (resolution.state === 'approved' && record.call) {
      this.#awaitedCalls.set(`${sessionId}${record.call.signature}`, record);
    }
  }

  /** The id now names another request, which a poll may have listed already. */
  #startOver(record: AskRecord, arrivedAt: number): void {
    const listed = endedBefore(record.resolution, record.listed) ? record.listed : null;
    const earlier: AskRecord = {
      ...record,
      rowId: `${record.rowId}~${++this.#replaced}`,
      listed: listed ? null : record.listed,
      earlier: null,
      isReplaced: true,
    };

    this.#withdraw(earlier, arrivedAt);

    Object.assign(record, EMPTY_RECORD, { listed, arrivedAt, earlier });
    this.#settling.delete(record);
  }

  #completeCall(event: SessionEvent, at: number): boolean {
    if (this.#awaitedCalls.size === 0) return false;

    const key = `${event.sessionId}${callSignature(event)}`;
    const record = this.#awaitedCalls.get(key);
    if (record?.resolution?.state !== 'approved') return false;

    record.completedAt = at;
    this.#awaitedCalls.delete(key);
    this.#rows.touch(record.rowId);

    return true;
  }

  /** A run's asks vanish with it, and no resolution is sent. */
  #endRun({ sessionId }: SessionEvent, at: number): boolean {
    const orphans = this.open().filter(
      ({ listed }) => listed?.via === 'run' && listed.sessionId === sessionId,
    );

    for (const record of orphans) this.#withdraw(record, at);
    return orphans.length > 0;
  }

  #withdraw(record: AskRecord, at: number): void {
    record.resolution ??= { state: 'withdrawn', at, by: null, reason: null };
    this.#file(record);
  }

  #record(ref: string, arrivedAt: number): AskRecord {
    return this.get(ref) ?? { ...EMPTY_RECORD, ref, rowId: this.#rowIdOf(ref), arrivedAt };
  }

  #file(record: AskRecord): void {
    const { rowId, listed, unlisted, resolution } = record;

    if (listed && !unlisted && !resolution) {
      this.#offList.delete(rowId);
      this.#onList.set(rowId, record);
    } else {
      this.#onList.delete(rowId);
      this.#offList.set(rowId, record);
    }

    this.#rows.touch(rowId);
  }

  #byRowId(rowId: string): AskRecord | undefined {
    return this.#onList.get(rowId) ?? this.#offList.get(rowId);
  }

  #rowIdOf(ref: string): string {
    return `${this.#database}/${ref}`;
  }
}

function endedBefore(resolution: Resolution | null, ask: Ask | null): boolean {
  return resolution !== null && ask !== null && resolution.at < ask.askedAt;
}
