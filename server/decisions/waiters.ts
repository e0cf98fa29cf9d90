import { EventEmitter, once } from 'node:events';
import type { RequestRecord } from '../../src/decisions/record.ts';
import type { RequestStore } from './store.ts';

/** Holds replies while their requests are pending. A change costs one query, however many wait. */
export class Waiters {
  readonly #store: RequestStore;
  readonly #settled = new EventEmitter().setMaxListeners(0);
  /** The newest change that has been looked at. Undefined until someone first waits. */
  #version: Promise<number> | undefined;

  constructor(store: RequestStore) {
    this.#store = store;

    store.onChange(() => {
      this.#version = this.#version?.then((seen) => this.#announce(seen).catch(() => seen));
    });
  }

  /** The request once it is no longer pending, or as it stands after `waitMs` or when the caller left. */
  async whilePending(
    first: RequestRecord,
    waitMs: number,
    left: AbortSignal,
  ): Promise<RequestRecord> {
    if (waitMs === 0 || first.state !== 'pending') return first;

    this.#version ??= this.#store.newestVersion().catch(() => 0);
    await this.#version;

    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), waitMs);
    const signal = AbortSignal.any([over.signal, left]);
    const settled = once(this.#settled, `settled ${first.id}`, { signal }).catch(() => {});

    try {
      // It may have been settled before the listener was in place.
      if ((await this.#store.get(first.id))?.state === 'pending') await settled;

      // The server may be closing, and its database with it.
      return left.aborted ? first : ((await this.#store.get(first.id)) ?? first);
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  }

  async #announce(seen: number): Promise<number> {
    const newest = await this.#store.newestVersion();

    for (const { id } of await this.#store.settledAfter(seen)) this.#settled.emit(`settled ${id}`);
    return newest;
  }
}
