import type { Activity } from '../../model/activity.ts';

export interface Held {
  event: Activity;
  /** Its place in the order of arrival. */
  serial: number;
  /** Removed from the log. Each list drops it at its next sweep. */
  released: boolean;
}

/**
 * Events in order of time, oldest first. Arrivals wait in a buffer and are merged on the next
 * read. Nearly all belong near the end, so a merge costs what arrived and not what is held.
 */
export class Timeline {
  #sorted: Held[];
  #arrivals: Held[] = [];

  /** Takes over a list that is already in order. */
  constructor(sorted: Held[] = []) {
    this.#sorted = sorted;
  }

  add(held: Held): void {
    this.#arrivals.push(held);
  }

  get items(): readonly Held[] {
    if (this.#arrivals.length > 0) this.#merge();
    return this.#sorted;
  }

  /** How many events are earlier than this time. */
  countBefore(at: number): number {
    return countBefore(this.items, at);
  }

  sweep(): void {
    this.#sorted = this.items.filter((held) => !held.released);
  }

  #merge(): void {
    const earliest = this.#arrivals.reduce((at, held) => Math.min(at, held.event.at), Infinity);
    const tail = this.#sorted.splice(countBefore(this.#sorted, earliest));

    for (const held of tail.concat(this.#arrivals).sort(inOrder)) this.#sorted.push(held);
    this.#arrivals = [];
  }
}

function countBefore(items: readonly Held[], at: number): number {
  let low = 0;
  let high = items.length;

  while (low < high) {
    const middle = (low + high) >>> 1;

    if ((items[middle]?.event.at ?? Infinity) < at) low = middle + 1;
    else high = middle;
  }

  return low;
}

/** Ties go by key, shorter first, which puts numbered events in the order of their numbers. */
function inOrder({ event: a }: Held, { event: b }: Held): number {
  return a.at - b.at || a.key.length - b.key.length || (a.key < b.key ? -1 : 1);
}
