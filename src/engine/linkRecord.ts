import { STALE_AFTER_MS } from '../model/agent.ts';
import type { SourceId } from '../model/item.ts';
import {
  CONNECTING,
  type Gap,
  type Identity,
  isCurrent,
  type Link,
  type LinkStatus,
  type RefusedFrames,
} from '../model/link.ts';

/** Reasons are a source's own short phrases, so there are few. The rest share one line. */
const MAX_REFUSAL_REASONS = 40;
const OTHER_REASONS = 'other reasons';

/** Past this many, the two oldest gaps are shown as one that covers both. */
const MAX_GAPS = 50;

/** All that is known about one link: what its source reports, and the tallies beside that. */
export class LinkRecord {
  readonly #id: SourceId;
  readonly #name: string;
  readonly #refusals = new Map<string, RefusedFrames>();
  readonly #evictions = new Map<string, number>();
  #status: LinkStatus = CONNECTING;
  #gaps: Gap[] = [];
  #since: number;

  identity: Identity | null = null;
  heardAt: number | null = null;
  behind = false;

  constructor(id: SourceId, name: string, now: number) {
    this.#id = id;
    this.#name = name;
    this.#since = now;
  }

  get state(): LinkStatus['state'] {
    return this.#status.state;
  }

  get isCurrent(): boolean {
    return isCurrent(this.#status);
  }

  report(change: Partial<LinkStatus>, now: number): void {
    if (change.state !== undefined && change.state !== this.state) this.#since = now;
    this.#status = { ...this.#status, ...change };
  }

  refuse(given: string, now: number): void {
    const hasRoom = this.#refusals.has(given) || this.#refusals.size < MAX_REFUSAL_REASONS;
    const reason = hasRoom ? given : OTHER_REASONS;
    const count = (this.#refusals.get(reason)?.count ?? 0) + 1;

    this.#refusals.set(reason, { reason, count, lastAt: now });
  }

  evicted(what: string, count: number): void {
    this.#evictions.set(what, (this.#evictions.get(what) ?? 0) + count);
  }

  gap(gap: Gap): void {
    const gaps = [...this.#gaps, gap].sort((a, b) => a.from - b.from);
    const [first, second] = gaps;

    if (gaps.length > MAX_GAPS && first && second) {
      const to = Math.max(first.to, second.to);
      gaps.splice(0, 2, { from: first.from, to, reason: 'Several gaps lie within this span.' });
    }

    this.#gaps = gaps;
  }

  /** Gaps too close together for an agent to be sure of speaking between them count as one. */
  #recentGapFrom(now: number): number | null {
    return this.#gaps.reduceRight<number | null>(
      (from, gap) => ((from ?? now) - gap.to <= STALE_AFTER_MS ? gap.from : from),
      null,
    );
  }

  row(now: number): Link {
    return {
      ...this.#status,
      key: this.#id,
      id: this.#id,
      source: this.#id,
      name: this.#name,
      since: this.#since,
      heardAt: this.heardAt,
      behind: this.behind,
      identity: this.identity,
      gaps: this.#gaps,
      recentGapFrom: this.#recentGapFrom(now),
      refusals: [...this.#refusals.values()],
      evictions: [...this.#evictions].map(([what, count]) => ({ what, count })),
    };
  }
}
