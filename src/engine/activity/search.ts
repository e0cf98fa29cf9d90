import type {
  Activity,
  ActivityFilter,
  ActivityQuery,
  ActivityRow,
  ActivityWindow,
  Histogram,
} from '../../model/activity.ts';
import type { ActivityLog } from './log.ts';
import { matcherFor } from './matcher.ts';
import { type Held, Timeline } from './timeline.ts';

/** A row shows one line. The whole event is one click away. */
const MAX_ROW_SUMMARY = 400;

/** The matches of one filter, kept up to date at the cost of one test per new event. */
export class Search {
  readonly #log: ActivityLog;
  readonly #listed: Timeline;
  readonly #failures: Timeline;
  readonly #heldBack: Timeline;
  readonly #unsubscribe: () => void;
  readonly #identity: string;

  /** A list and its histogram ask the same question, so one of `others` may spare us the scan. */
  constructor(log: ActivityLog, query: ActivityQuery, onChange: () => void, others: Search[] = []) {
    this.#log = log;
    this.#identity = identityOf(query);

    const { filter, frozenAt = Infinity } = query;
    const matches = matcherFor(filter);

    const twin = others.find((other) => other.#identity === identityOf({ filter }));
    const found = twin ? twin.#listed.items : log.items.filter((held) => matches(held.event));
    const listed = found.filter((held) => held.serial <= frozenAt);

    this.#listed = new Timeline(listed);
    this.#failures = new Timeline(listed.filter((held) => held.event.failed));
    this.#heldBack = new Timeline(found.filter((held) => held.serial > frozenAt));

    this.#unsubscribe = log.subscribe({
      added: (held) => {
        if (matches(held.event)) this.#file(held, frozenAt);
        onChange();
      },
      dropped: () => {
        for (const timeline of [this.#listed, this.#failures, this.#heldBack]) timeline.sweep();
        onChange();
      },
    });
  }

  /** Whether a query differs from this search's own only in which matches it wants. */
  serves(query: ActivityQuery): boolean {
    return identityOf(query) === this.#identity;
  }

  window(query: ActivityQuery, now: number): ActivityWindow {
    const [start, end] = rangeIn(this.#listed, query.filter);
    const [firstNewer, lastNewer] = rangeIn(this.#heldBack, query.filter);

    const top = Math.max(start, end - query.offset);
    const visible = this.#listed.items.slice(Math.max(start, top - query.limit), top);

    return {
      offset: query.offset,
      rows: visible.reverse().map((held) => rowOf(held.event)),
      held: this.#log.size,
      matching: end - start,
      newer: lastNewer - firstNewer,
      serial: query.frozenAt ?? this.#log.serial,
      reach: [...this.#log.oldest].filter(([id]) => id === (query.filter.source ?? id)),
      histogram: query.histogram ? this.#histogram(query.histogram, now) : null,
    };
  }

  /** Every match within the filter's time range, oldest first. */
  all(filter: ActivityFilter): Activity[] {
    return this.#listed.items.slice(...rangeIn(this.#listed, filter)).map((held) => held.event);
  }

  close(): void {
    this.#unsubscribe();
  }

  #file(held: Held, frozenAt: number): void {
    if (held.serial > frozenAt) {
      this.#heldBack.add(held);
      return;
    }

    this.#listed.add(held);
    if (held.event.failed) this.#failures.add(held);
  }

  #histogram(shape: NonNullable<ActivityQuery['histogram']>, now: number): Histogram {
    const { items } = this.#listed;
    const latest = shape.lastMs === undefined ? (items.at(-1)?.event.at ?? now) : now;
    const earliest = items[0]?.event.at ?? latest;

    const bucketMs =
      shape.lastMs === undefined
        ? roundSpan((latest - earliest) / (shape.buckets - 1))
        : shape.lastMs / shape.buckets;

    // Buckets start on multiples of their width, so bars keep their place as time passes.
    const from = (Math.floor(latest / bucketMs) + 1 - shape.buckets) * bucketMs;

    const tally = (timeline: Timeline): number[] =>
      Array.from({ length: shape.buckets }, (_, index) => {
        const start = from + index * bucketMs;
        return timeline.countBefore(start + bucketMs) - timeline.countBefore(start);
      });

    return { from, bucketMs, counts: tally(this.#listed), failures: tally(this.#failures) };
  }
}

function identityOf({ filter, frozenAt }: Pick<ActivityQuery, 'filter' | 'frozenAt'>): string {
  return JSON.stringify([{ ...filter, from: undefined, to: undefined }, frozenAt]);
}

function rangeIn(timeline: Timeline, { from, to }: ActivityFilter): [number, number] {
  const start = timeline.countBefore(from ?? -Infinity);
  return [start, Math.max(start, timeline.countBefore(to ?? Infinity))];
}

const ROUND_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200];
const DAY_MS = 86_400_000;

/** The shortest round duration that is at least this long. */
function roundSpan(ms: number): number {
  const seconds = ROUND_SECONDS.find((span) => span * 1000 >= ms);
  return seconds === undefined ? Math.ceil(ms / DAY_MS) * DAY_MS : seconds * 1000;
}

function rowOf(event: Activity): ActivityRow {
  const { key, id, source, at, actor, type, summary, project, thread, failed } = event;
  const line = summary.length > MAX_ROW_SUMMARY ? `${summary.slice(0, MAX_ROW_SUMMARY)}…` : summary;

  return { key, id, source, at, actor, type, summary: line, project, thread, failed };
}
