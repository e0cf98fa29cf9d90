import { withdraw } from '../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';
import type { Sql } from '../db/database.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { RequestTransaction } from '../decisions/transaction.ts';
import type { Retries, RetryRow } from './retries.ts';

const QUIET_AFTER_MS = 10_000;
const LAPSE_AFTER_MS = 60_000;

/** A waiting asker is written down this often, so that other servers know of it too. */
const RENEW_EVERY_MS = 5000;

/** A longer gap between two checks means that this machine slept, or its clock was set. */
const LONGEST_GAP_MS = 5000;

const QUIET = 'The asker has gone quiet. It may have been stopped, and then nothing will run.';
const LAPSED = 'It was withdrawn because the asker went quiet.';

type Lease = Pick<RetryRow, 'id' | 'lease' | 'heard_at'>;

/** Doubts, and then withdraws, a request whose asker no longer waits for it. */
export class Leases {
  readonly #store: RequestStore;
  readonly #retries: Retries;
  readonly #waiting = new Set<{ id: string }>();
  #justLeft = new Set<string>();
  /** Silence counts only while this server could have heard. */
  #listeningSince = 0;
  #checkedAt = 0;

  constructor(store: RequestStore, retries: Retries) {
    this.#store = store;
    this.#retries = retries;
  }

  /** The asker counts as present until the returned function is called. */
  attend(id: string): () => void {
    const visit = { id };
    this.#waiting.add(visit);

    return () => {
      this.#waiting.delete(visit);
      this.#justLeft.add(id);
    };
  }

  /** The server runs this every second. It uses the real clock, even if the console's is held. */
  async check(now = Date.now()): Promise<void> {
    if (Math.abs(now - this.#checkedAt) > LONGEST_GAP_MS) this.#listeningSince = now;
    this.#checkedAt = now;

    const waiting = new Set([...this.#waiting].map(({ id }) => id));
    const left = this.#justLeft;
    this.#justLeft = new Set();

    const changeOf = ({ id, lease, heard_at }: Lease): RetryRow['lease'] => {
      if (left.has(id)) return 'held';
      if (waiting.has(id)) {
        return lease === 'quiet' || now - heard_at >= RENEW_EVERY_MS ? 'held' : null;
      }

      const silence = now - Math.max(heard_at, this.#listeningSince);
      if (silence >= LAPSE_AFTER_MS) return 'lapsed';

      return silence >= QUIET_AFTER_MS && lease === 'held' ? 'quiet' : null;
    };

    if (!(await this.#running(this.#store.deps.database.sql)).some(changeOf)) return;

    await this.#store.change(async (requests) => {
      for (const before of await this.#running(requests.write.sql)) {
        const lease = changeOf(before);
        if (lease === null) continue;

        const heard_at = lease === 'held' ? now : before.heard_at;
        await this.#retries.update(requests.write.sql, before.id, { lease, heard_at });

        if (lease !== before.lease) await this.#show(requests, before.id, lease);
      }
    });
  }

  #running(sql: Sql): Promise<Lease[]> {
    return sql
      .selectFrom('http_requests')
      .select(['id', 'lease', 'heard_at'])
      .where('lease', 'in', ['held', 'quiet'])
      .where(({ eb }) => eb('backend', '||', ''), '=', this.#retries.backend)
      .execute();
  }

  async #show(requests: RequestTransaction, id: string, lease: RetryRow['lease']): Promise<void> {
    const record = await requests.get(id);
    if (record === undefined || !isOpen(record)) return;

    const doubts = record.doubts.filter((doubt) => doubt !== QUIET);
    const changed = { ...record, doubts: lease === 'quiet' ? [...doubts, QUIET] : doubts };

    await requests.save(
      lease === 'lapsed' ? withdraw(changed, this.#store.deps.now(), LAPSED) : changed,
    );
  }
}

/** Undoes the withdrawal of a request whose lease lapsed. */
export function reopen(record: RequestRecord): RequestRecord {
  const remarks = record.remarks.filter((remark) => remark !== LAPSED);
  return { ...record, state: 'pending', closedAt: null, remarks };
}
