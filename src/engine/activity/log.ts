import type { Activity, ActivityFacets } from '../../model/activity.ts';
import { keyOf, type SourceId } from '../../model/item.ts';
import { type Held, Timeline } from './timeline.ts';

export interface LogCaps {
  events: number;
  characters: number;
}

/** Together these hold the log to about a third of the 150 MB that the whole console may use. */
const LOG_CAPS: LogCaps = { events: 56_000, characters: 40_000_000 };

/** Trimming a tenth at a time keeps the cost per event constant. */
const KEPT_SHARE = 0.9;

/** More values than a person would scroll through in a filter's menu. */
const MAX_FACETS = 200;

export interface LogListener {
  added(held: Held): void;
  dropped(): void;
}

/** The newest events of every source. */
export class ActivityLog {
  /** The time of each source's oldest event. */
  readonly oldest = new Map<SourceId, number>();
  #timeline = new Timeline();
  #byKey = new Map<string, Held>();
  readonly #listeners = new Set<LogListener>();
  readonly #onEvicted: (source: SourceId) => void;
  readonly #caps: LogCaps;
  #characters = 0;
  #serial = 0;

  constructor(onEvicted: (source: SourceId) => void, caps: LogCaps = LOG_CAPS) {
    this.#onEvicted = onEvicted;
    this.#caps = caps;
  }

  get size(): number {
    return this.#byKey.size;
  }

  get serial(): number {
    return this.#serial;
  }

  get items(): readonly Held[] {
    return this.#timeline.items;
  }

  /** `<source>:<id>` finds an event too, where its key holds more than that. */
  get(key: string): Activity | null {
    const held =
      this.#byKey.get(key) ??
      this.items.findLast(({ event }) => keyOf(event.source, event.id) === key);
    return held?.event ?? null;
  }

  add(event: Activity): void {
    if (this.#byKey.has(event.key)) return;

    this.#serial += 1;
    const held = { event, serial: this.#serial, released: false };

    this.#byKey.set(event.key, held);
    this.#timeline.add(held);
    this.#characters += weigh(event);
    this.#noteAge(event);

    for (const listener of this.#listeners) listener.added(held);
    if (this.#exceeds(1)) this.#trim();
  }

  /** For a log that is only read from now on. The two share their events. */
  copyFrom(other: ActivityLog): void {
    this.#timeline = new Timeline([...other.items]);
    this.#byKey = new Map(other.#byKey);
    this.#serial = other.#serial;

    for (const [source, at] of other.oldest) this.oldest.set(source, at);
  }

  forget(source: SourceId): void {
    for (const held of this.items) {
      if (held.event.source === source) this.#release(held);
    }

    this.#sweep();
  }

  subscribe(listener: LogListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  facets(): ActivityFacets {
    const events = this.items.map(({ event }) => event);
    const actors = events.map(({ actor }) => actor);

    return {
      agents: commonest(actors, ({ agentKey, name }) => agentKey ?? name),
      projects: commonest(events.flatMap(({ project }) => project ?? [])),
      types: commonest(events.map(({ type }) => type)),
    };
  }

  #noteAge({ source, at }: Activity): void {
    if (at < (this.oldest.get(source) ?? Infinity)) this.oldest.set(source, at);
  }

  #exceeds(share: number): boolean {
    return (
      this.size > this.#caps.events * share || this.#characters > this.#caps.characters * share
    );
  }

  #trim(): void {
    for (const held of this.items) {
      if (!this.#exceeds(KEPT_SHARE)) break;

      this.#release(held);
      this.#onEvicted(held.event.source);
    }

    this.#sweep();
  }

  #release(held: Held): void {
    held.released = true;
    this.#byKey.delete(held.event.key);
    this.#characters -= weigh(held.event);
  }

  #sweep(): void {
    this.#timeline.sweep();

    for (const source of this.oldest.keys()) {
      const first = this.items.find(({ event }) => event.source === source);

      if (first) this.oldest.set(source, first.event.at);
      else this.oldest.delete(source);
    }

    for (const listener of this.#listeners) listener.dropped();
  }
}

function weigh(event: Activity): number {
  return event.original.length + event.summary.length;
}

function commonest<Value>(values: Value[], nameOf: (value: Value) => string = String): Value[] {
  const tally = new Map<string, { value: Value; count: number }>();

  for (const value of values) {
    const known = tally.get(nameOf(value));

    if (known) known.count += 1;
    else tally.set(nameOf(value), { value, count: 1 });
  }

  return [...tally.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_FACETS)
    .map(({ value }) => value);
}
