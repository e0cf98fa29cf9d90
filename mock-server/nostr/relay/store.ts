import { isReplaceableKind } from 'nostr-tools/kinds';
import { compareEvents } from 'nostr-tools/pure';
import type { NostrEvent } from '../identity.ts';
import type { Filter } from '../wire.ts';

const TAG_FILTERS = ['#e', '#p', '#q', '#t'] as const;

export type Matcher = (event: NostrEvent) => boolean;

/** Lists become sets once, because a client may send hundreds of ids against a large store. */
export function matcher(filter: Filter): Matcher {
  const ids = filter.ids && new Set(filter.ids);
  const authors = filter.authors && new Set(filter.authors);
  const tags = TAG_FILTERS.filter((name) => filter[name]).map((name) => ({
    letter: name.slice(1),
    values: new Set(filter[name]),
  }));

  return (event) =>
    event.created_at >= (filter.since ?? 0) &&
    event.created_at <= (filter.until ?? Infinity) &&
    (filter.kinds?.includes(event.kind) ?? true) &&
    (ids?.has(event.id) ?? true) &&
    (authors?.has(event.pubkey) ?? true) &&
    tags.every(({ letter, values }) =>
      event.tags.some(([name, value = '']) => name === letter && values.has(value)),
    );
}

/** Keeps deletion requests and their targets alike, so that clients have to apply them. */
export class EventStore {
  readonly #events = new Map<string, NostrEvent>();
  /** The keys of the events that may be dropped, oldest first. */
  readonly #droppable: string[] = [];
  #cap: number | undefined;

  /** Of the events that come from now on, only the newest `cap` are kept. */
  capLaterEvents(cap: number): void {
    this.#cap = cap;
  }

  /** False if the event is already held, or a newer one has replaced it. */
  add(event: NostrEvent): boolean {
    const key = isReplaceableKind(event.kind) ? `${event.kind}:${event.pubkey}` : event.id;
    const held = this.#events.get(key);
    if (held && (held.id === event.id || compareEvents(held, event) < 0)) return false;

    this.#events.set(key, event);

    if (this.#cap !== undefined && !held) {
      this.#droppable.push(key);
      const excess = this.#droppable.splice(0, this.#droppable.length - this.#cap);
      for (const dropped of excess) this.#events.delete(dropped);
    }

    return true;
  }

  query(filter: Filter, cap = Infinity): NostrEvent[] {
    return [...this.#events.values()]
      .filter(matcher(filter))
      .sort(compareEvents)
      .slice(0, Math.min(filter.limit ?? Infinity, cap));
  }
}
