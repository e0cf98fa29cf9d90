import { eventSchema, type SessionEvent, timeOf } from '../../../sessions/event.ts';
import { type DaemonClient, route, statusOf } from '../rest/client.ts';
import type { DaemonContext } from './context.ts';

/** How much history a console with no journal loads: less than one replay. */
export const BACKLOG = 4_000;

/** A console that is further behind than this skips ahead. The feed holds no more anyway. */
export const MAX_CATCH_UP = 100_000;

/** Our position in the daemon's event numbers. It reports a gap when numbers are skipped. */
export class Position {
  readonly #context: DaemonContext;
  /** The newest `ts` of any event, by which a new database's events can be told from repeats. */
  #newestAt = 0;
  /** Events up to this number are history from before we first looked. Holes there are no loss. */
  #backlogUntil = 0;

  constructor(context: DaemonContext) {
    this.#context = context;
  }

  get seq(): number {
    return this.#context.reducer.cursor ?? 0;
  }

  /** To the daemon 0 means "the last 200", while any fraction below 1 means "from the first". */
  get since(): number {
    return this.seq === 0 ? 0.5 : this.seq;
  }

  /** Nothing announces a new database, so each connection checks for one. */
  async isNewDatabase(client: DaemonClient, head: number, signal: AbortSignal): Promise<boolean> {
    const { lastEvent } = this.#context.reducer;
    if (head < this.seq) return true;
    if (lastEvent === null) return false;

    try {
      const theirs = await client.get(route(['events', lastEvent.seq]), eventSchema, signal);
      return theirs.ts !== lastEvent.ts || theirs.type !== lastEvent.type;
    } catch (error) {
      // The event was pruned for its age, which says nothing either way.
      if (statusOf(error) === 404) return false;
      throw error;
    }
  }

  /** Whether an event whose number we have passed is too recent to be a repeat. */
  isRenumbered(event: SessionEvent): boolean {
    return this.#newestAt > 0 && timeOf(event, 0) > this.#newestAt;
  }

  reset(): void {
    this.#markGap(
      'The daemon has a new database. The last events of the old one cannot be replayed.',
    );
    this.#context.emit({ kind: 'reset' });
    this.#newestAt = 0;
  }

  /** Chooses where to read from, given the daemon's newest event. */
  begin(head: number): void {
    if (this.#context.reducer.cursor === null) {
      this.#backlogUntil = head;
      this.skipTo(Math.max(0, head - BACKLOG));
    } else if (head - this.seq > MAX_CATCH_UP) {
      const skipped = head - MAX_CATCH_UP - this.seq;

      this.#markGap(`Too far behind to replay everything: ${countOf(skipped)} skipped.`);
      this.skipTo(head - MAX_CATCH_UP);
    }
  }

  skipTo(after: number): void {
    this.#context.emit({ kind: 'start', after });
  }

  take(event: SessionEvent): void {
    const missing = event.seq - 1 - Math.max(this.seq, this.#backlogUntil);

    if (missing > 0) {
      const reason = `The daemon no longer has ${countOf(missing)} before number ${event.seq}.`;
      this.#markGap(reason, timeOf(event, this.#context.now()));
    }

    this.#newestAt = Math.max(this.#newestAt, timeOf(event, 0));
    this.#context.emit({ kind: 'event', event });
  }

  #markGap(reason: string, to: number = this.#context.now()): void {
    const { lastEvent } = this.#context.reducer;
    const from = lastEvent ? timeOf(lastEvent, to) : to;

    this.#context.gap({ from: Math.min(from, to), to, reason });
  }
}

function countOf(events: number): string {
  return events === 1 ? '1 event' : `${events.toLocaleString('en')} events`;
}
