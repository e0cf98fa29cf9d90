import { type Filter, matchFilter } from 'nostr-tools/filter';
import type { NostrEvent } from '../nostr/event.ts';
import { CAPACITY } from '../reducer.ts';
import { LARGEST_PAGE } from './relaySocket.ts';

const PAGE_LIMIT = 500;
const MAX_PAGES = 2000;
const MAX_AUTHORS_ASKED = 50;

export type HistoryGap = 'crowded-second' | 'ignores-until' | 'too-long';

type Query = (filter: Filter) => Promise<NostrEvent[]>;

/**
 * Reads one relay's history backwards. Relays cap pages silently and send the newest first, so a
 * short page proves nothing, and a thread's root is the first thing to be cut off.
 */
export class Pager {
  readonly #query: Query;
  readonly #knownAuthors: () => string[];
  /** The size of a page that turned out to have left events behind. */
  #cap = PAGE_LIMIT;

  constructor(query: Query, knownAuthors: () => string[]) {
    this.#query = query;
    this.#knownAuthors = knownAuthors;
  }

  /** Resolves to why history may be incomplete, or to null. */
  async readAll(filter: Filter): Promise<HistoryGap | null> {
    const seen = new Set<string>();
    let historyGap: HistoryGap | null = null;
    let until: number | undefined;
    let previous: NostrEvent[] = [];
    let previousUntil: number | undefined;
    /** The second that every event of the previous page was dated in. */
    let crowded: number | undefined;

    for (let pages = 0; pages < MAX_PAGES && seen.size < CAPACITY; pages++) {
      const exhausted = until !== undefined && until < (filter.since ?? 0);
      const page = exhausted ? [] : await this.#page({ ...filter, until, limit: PAGE_LIMIT });

      const oldest = page.reduce((date, event) => Math.min(date, event.created_at), Infinity);
      if (page.length > 0 && until !== undefined && oldest > until) return 'ignores-until';

      if (previous.length > 0 && page.some(({ id }) => !seen.has(id))) {
        await this.#learnCap({ ...filter, until: previousUntil }, previous.length);
      }
      for (const { id } of page) seen.add(id);

      if (crowded !== undefined && previous.length >= this.#cap) {
        historyGap = (await this.#readSecond(filter, crowded, previous)) ?? historyGap;
      }
      if (page.length === 0) return historyGap;

      previous = page;
      previousUntil = until;

      // `until` is inclusive. Stepping past a second at once would lose the rest of it.
      crowded = oldest === until ? oldest : undefined;
      until = crowded === undefined ? oldest : oldest - 1;
    }
    return 'too-long';
  }

  /** Asks again for a page that seems cut short. If it is longer now, the extra events are new. */
  async #learnCap(filter: Filter, length: number): Promise<void> {
    if (length === this.#cap) return;

    const again = await this.#page({ ...filter, limit: PAGE_LIMIT });
    if (again.length <= length) this.#cap = length;
  }

  /** One second holds more than a page: ask for far more, and failing that author by author. */
  async #readSecond(filter: Filter, at: number, page: NostrEvent[]): Promise<HistoryGap | null> {
    const second = { ...filter, since: at, until: at, limit: LARGEST_PAGE };

    const larger = await this.#page(second);
    if (larger.length > page.length && larger.length < LARGEST_PAGE) return null;

    const authors = filter.authors ?? [
      ...larger.map(({ pubkey }) => pubkey),
      ...this.#knownAuthors(),
    ];
    for (const author of [...new Set(authors)].slice(0, MAX_AUTHORS_ASKED)) {
      await this.#page({ ...second, authors: [author] });
    }
    return 'crowded-second';
  }

  /** Relays may repeat events or send ones not asked for. Neither should steer the paging. */
  async #page(filter: Filter): Promise<NostrEvent[]> {
    const anyDate = { ...filter, until: undefined };
    const matching = (await this.#query(filter)).filter((event) => matchFilter(anyDate, event));

    return [...new Map(matching.map((event) => [event.id, event])).values()];
  }
}
