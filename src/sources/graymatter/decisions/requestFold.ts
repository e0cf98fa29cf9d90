import { applyEvent, eventKey, keysFor, type RequestEvent } from '../../../decisions/busEvents.ts';
import { EarlyEvents } from '../../../decisions/earlyEvents.ts';
import { acknowledgeAlarms, asOf } from '../../../decisions/lifecycle.ts';
import { isOpen, type RequestRecord } from '../../../decisions/record.ts';
import { startDelivery, withDelivery } from '../../../decisions/ruling.ts';
import type { Roster } from '../agents/roster.ts';
import type { Acknowledgement, AnswerRecord, BusEvent } from '../input.ts';
import { requestEventOf, unreadableEventOf } from './requestEvent.ts';
import { RequestIndex } from './requestIndex.ts';
import { causeOf, type Entry, idOf } from './requestInput.ts';

/** Puts a page's inputs through the shared rules, one at a time. It holds no rule of its own. */
export class RequestFold {
  readonly index: RequestIndex;
  readonly early = new EarlyEvents<Entry>();
  /** The last step of the answer that was given here, by the request's id. */
  readonly attempts = new Map<string, AnswerRecord>();
  readonly #roster: Roster;

  constructor(roster: Roster, touched: (id: string) => void) {
    this.#roster = roster;
    this.index = new RequestIndex(touched);
  }

  /** Takes an entry, and then all that waited for it. */
  take(first: Entry): void {
    const queue = [first];

    for (const entry of queue) {
      const { input, at } = entry;
      const cause = causeOf(input);

      if (!this.#apply(entry) && cause !== undefined && !this.index.ofEvent(cause)) {
        this.early.hold(cause, entry);
      } else {
        const released = this.early.release(idOf(input));
        queue.push(...released.map((each) => ({ ...each, at: Math.max(each.at, at) })));
      }
    }
  }

  /** A request may name a barred agent by an instance whose agent is learned only later. */
  identified(record: RequestRecord): RequestRecord {
    const { proposal, executor } = record;
    if (proposal === null || !isOpen(record)) return record;

    const [source, target] = [proposal.source, proposal.target].map(
      (party) => party && this.#roster.identified(party),
    );

    return {
      ...record,
      executor: this.#roster.identified(executor),
      proposal: { ...proposal, source, target },
    };
  }

  /** Whether an event bore on a request that is still held. */
  restsOn(eventId: string): boolean {
    return Boolean(this.index.ofEvent(eventId) ?? this.index.find(commandKey(eventId)));
  }

  /** Returns false if the input was about no request. */
  #apply(entry: Entry): boolean {
    const { input, at } = entry;

    switch (input.kind) {
      case 'event':
        this.#hearOwnAnswerTo(input, entry);
        return this.#hear(this.#meaningOf(input, entry), entry);
      case 'unreadable':
        return this.#hear(unreadableEventOf(input, at), entry);
      case 'attempt':
        return this.#noteAttempt(input, entry);
      case 'alarm-acknowledged':
        return this.#acknowledge(input, at);
    }
  }

  #meaningOf(event: BusEvent, entry: Entry): RequestEvent | undefined {
    const { at, guardrails, isFromOldJournal } = entry;
    const source = this.#roster.identified(event.source);
    const target = event.target && this.#roster.identified(event.target);
    const meaning = requestEventOf({ ...event, source, target }, at, guardrails);
    if (meaning?.type !== 'answer') return meaning;

    const { receipt: token, verified: claims } = event.answer ?? {};

    return {
      ...meaning,
      receipt: token && claims ? { token, claims } : undefined,
      fromOldJournal: isFromOldJournal ? { sentAt: event.at } : undefined,
    };
  }

  #hear(event: RequestEvent | undefined, { guardrails }: Entry): boolean {
    if (event === undefined) return true;

    const find = (key: string): RequestRecord | undefined => {
      const record = this.index.find(key);
      return record && this.identified(record);
    };

    // A plain command changes what its executor's next reports are about, so it must be kept too.
    const affected = event.type === 'command' ? keysFor(event).map(find).find(Boolean) : undefined;
    if (affected) this.index.link(commandKey(event.id), affected.id);

    const change = applyEvent(event, find, { guardrails, isAlone: true });
    this.index.store(change);

    return event.type === 'command' || change.links.length > 0;
  }

  /** A bus need not repeat our answer to us. A reply that names it proves that it was published. */
  #hearOwnAnswerTo({ parent }: BusEvent, entry: Entry): void {
    const record = parent === undefined ? undefined : this.index.ofEvent(parent);
    const own = record && !record.ruling ? this.attempts.get(record.id)?.event : undefined;

    if (own && own.id === parent) this.#hear(this.#meaningOf(own, entry), entry);
  }

  #noteAttempt(attempt: AnswerRecord, { at, guardrails }: Entry): boolean {
    const stored = this.index.ofEvent(attempt.event?.parent ?? '');
    if (stored === undefined) return false;

    this.attempts.set(stored.id, attempt);
    this.index.put(withAttempt(asOf(this.identified(stored), at, guardrails), attempt));
    this.index.link(eventKey(attempt.answerId), stored.id);

    return true;
  }

  /** Version 1 names only the thread, which then had one alarm. */
  #acknowledge({ decision, request, seenAt, by }: Acknowledgement, at: number): boolean {
    const records = this.index.inThread(decision).filter(({ id }) => id === (request ?? id));

    for (const record of records) {
      this.index.put(
        acknowledgeAlarms(record, seenAt ?? Infinity, { by: by ?? 'this browser', at }),
      );
    }

    return true;
  }
}

function withAttempt(record: RequestRecord, attempt: AnswerRecord): RequestRecord {
  const { answerId: id, stage, choice, at, detail } = attempt;
  const hasLapsed = stage === 'unconfirmed' && record.delivery?.state === 'sent';
  const isNew = stage === 'sending' || hasLapsed || record.delivery?.answerId !== id;
  const sending = isNew ? startDelivery(record, { id, choice, at }) : record;

  return stage === 'sending' ? sending : withDelivery(sending, stage, detail);
}

function commandKey(eventId: string): string {
  return `command ${eventId}`;
}
