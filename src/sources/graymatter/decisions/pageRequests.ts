import { decisionOf } from '../../../decisions/decision.ts';
import { asOf, dueAt } from '../../../decisions/lifecycle.ts';
import {
  isDeniedBy,
  isOpen,
  type RequestRecord,
  standingAlarm,
  takesRetries,
} from '../../../decisions/record.ts';
import type { Config, Guardrails } from '../../../model/config.ts';
import type { Decision } from '../../../model/decision.ts';
import type { Projected } from '../../../model/projection.ts';
import { type Fleet, withAskerFromFleet } from '../agents/agentRow.ts';
import type { AnswerRecord } from '../input.ts';
import { MAX_SETTLED } from './approvalIndex.ts';
import { RequestFold } from './requestFold.ts';
import { causeOf, compareEntries, type Entry, idOf, type RequestInput } from './requestInput.ts';

export interface RequestsListener {
  touched(id: string): void;
  evicted(count: number): void;
}

export type OwnRequests = Pick<PageRequests, keyof PageRequests>;

export type OpenRequests = (
  config: Config,
  fleet: Fleet,
  listener: RequestsListener,
) => OwnRequests;

export const openRequests: OpenRequests = (...parts) => new PageRequests(...parts);

/**
 * The requests on a bus that no server rules on, and this page's history of them.
 *
 * Inputs are judged as they arrive, with two exceptions, for which they are kept and judged again.
 * Under a held clock their own timestamps order them. And a journal of version 1 holds no guardrails,
 * so the first that are journalled after it are its guardrails for good.
 */
class PageRequests {
  readonly #fleet: Fleet;
  readonly #listener: RequestsListener;
  readonly #isClockHeld: boolean;
  #guardrails: Guardrails;
  #hasJournalledGuardrails = false;
  #current: RequestFold;
  #entries: Entry[] = [];
  /** Under a held clock, the events that some kept entry names as its cause. */
  readonly #causes = new Set<string | undefined>();
  #isStale = false;
  #turn = 0;
  #trimAt = MAX_SETTLED * 1.1;

  constructor(config: Config, fleet: Fleet, listener: RequestsListener) {
    this.#fleet = fleet;
    this.#listener = listener;
    this.#isClockHeld = config.now !== undefined;
    this.#guardrails = config.guardrails;
    this.#current = new RequestFold(fleet.roster, listener.touched);
  }

  take(input: RequestInput, arrivedAt: number): void {
    if (input.kind === 'attempt' || input.kind === 'alarm-acknowledged') this.#turn += 1;

    const entry: Entry = {
      input,
      at: this.#timeOf(input, arrivedAt),
      guardrails: this.#guardrails,
      turn: this.#turn,
      isFromOldJournal: !this.#hasJournalledGuardrails,
    };

    if (this.#isClockHeld) {
      const last = this.#entries.at(-1);

      this.#isStale ||=
        this.#causes.has(idOf(input)) || (!!last && compareEntries(last, entry) > 0);
      this.#causes.add(causeOf(input));
    }

    if (this.#isClockHeld || entry.isFromOldJournal) this.#entries.push(entry);
    if (!this.#isStale) this.#current.take(entry);
    if (!this.#isStale && this.#current.index.size > this.#trimAt) this.#trim(arrivedAt);
  }

  /** Puts guardrails in force from `at`. Returns false if they already were. */
  enforce(guardrails: Guardrails, at: number): boolean {
    const isSame = JSON.stringify(guardrails) === JSON.stringify(this.#guardrails);
    if (isSame && this.#hasJournalledGuardrails) return false;

    if (this.#hasJournalledGuardrails) {
      // What expired under the old guardrails is history, and stays as they judged it.
      const { index } = this.#fold;
      for (const record of index.all().filter(isOpen)) index.put(this.#asOf(record, at));
    } else {
      if (!isSame) this.#refold(this.#entries.map((entry) => ({ ...entry, guardrails })));
      if (!this.#isClockHeld) this.#entries = [];
    }

    this.#guardrails = guardrails;
    this.#hasJournalledGuardrails = true;

    return true;
  }

  /** Applies whatever came out of order, so that every change has been reported. */
  catchUp(): void {
    if (this.#isStale) this.#refold(this.#entries);
  }

  recordOf(id: string, now: number): RequestRecord | undefined {
    const stored = this.#fold.index.get(id);
    return stored && this.#asOf(stored, now);
  }

  /** The request that an event made, or was about. */
  ofEvent(eventId: string): RequestRecord | undefined {
    return this.#fold.index.ofEvent(eventId);
  }

  attempt(id: string): AnswerRecord | undefined {
    return this.#fold.attempts.get(id);
  }

  isRulingDenial(eventId: string): boolean {
    const record = this.ofEvent(eventId);
    return record !== undefined && isDeniedBy(record, eventId);
  }

  needsPersonIn(thread: string, now: number): boolean {
    return this.#current.index.inThread(thread).some((record) => this.#isInPlay(record, now));
  }

  /** Whether replaying the journal without this input could change a request that is held. */
  restsOn(input: RequestInput): boolean {
    const fold = this.#fold;
    if (input.kind === 'alarm-acknowledged') return fold.index.inThread(input.decision).length > 0;
    if (fold.restsOn(idOf(input))) return true;

    // An answer may come ahead of its request, and losing it would reopen that request.
    return input.kind === 'event' && !!input.answer && fold.early.awaits(input.parent ?? '');
  }

  decisionOf(id: string, now: number): Projected<Decision> | null {
    const record = this.recordOf(id, now);
    if (record === undefined) return null;

    const row = withAskerFromFleet(decisionOf(record, now), record.asker, this.#fleet);

    // The directory may have changed since, and history shows what the approver saw.
    if (!row.open) row.askerDirectory = this.attempt(id)?.askerDirectory ?? row.askerDirectory;

    return { row, recheckAt: dueAt(record, now) ?? undefined };
  }

  get #fold(): RequestFold {
    this.catchUp();
    return this.#current;
  }

  #timeOf(input: RequestInput, arrivedAt: number): number {
    if (input.kind === 'alarm-acknowledged') return Math.max(arrivedAt, input.seenAt ?? 0);
    return input.kind === 'event' && this.#isClockHeld ? input.at : arrivedAt;
  }

  #asOf(record: RequestRecord, now: number): RequestRecord {
    return asOf(this.#current.identified(record), now, this.#guardrails);
  }

  #isInPlay(record: RequestRecord, now: number): boolean {
    return takesRetries(this.#asOf(record, now), now) || standingAlarm(record) !== undefined;
  }

  #refold(entries: Entry[]): void {
    for (const { id } of this.#current.index.all()) this.#listener.touched(id);

    const fold = new RequestFold(this.#fleet.roster, this.#listener.touched);
    const toCome = new Set(entries.map(({ input }) => idOf(input)));

    this.#entries = this.#isClockHeld ? entries.sort(compareEntries) : entries;
    this.#current = fold;
    this.#isStale = false;

    for (const entry of this.#entries) {
      const cause = causeOf(entry.input);
      toCome.delete(idOf(entry.input));

      if (this.#isClockHeld && cause && toCome.has(cause)) fold.early.hold(cause, entry);
      else fold.take(entry);
    }
  }

  #trim(now: number): void {
    const { index, attempts } = this.#current;
    const settled = index.all().filter((record) => !this.#isInPlay(record, now));
    const oldest = settled.slice(0, -MAX_SETTLED);

    for (const record of oldest) {
      index.remove(record);
      attempts.delete(record.id);
    }

    if (oldest.length > 0) this.#listener.evicted(oldest.length);
    this.#trimAt = Math.max(index.size, MAX_SETTLED) * 1.1;
  }
}
