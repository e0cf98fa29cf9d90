import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Gap } from '../../../src/model/link.ts';
import type { BusStatus } from '../../../src/sources/graymatter/link/logProtocol.ts';
import type { Sql } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { errorMessage } from '../../userError.ts';
import { doubtOpenRequests } from './doubts.ts';
import { QUEUE_EXPIRES_MS } from './durableQueue.ts';
import { Intake, type IntakeDeps, type ListeningPeriod } from './intake.ts';

type Lease = Tables['listeners'];

export const RENEW_EVERY_MS = 1000;
const LEASE_MS = 3000;

/**
 * Listens to an outside bus, unless another server on the same database does. The one that listens
 * renews a lease, and whoever takes the lease next records any gap since then.
 */
export class BusListener {
  readonly #id = randomUUID();
  readonly #deps: Omit<IntakeDeps, 'changed'>;
  readonly #store: RequestStore;
  readonly #intake: Intake;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** The period under which we last held the lease. */
  #leased: ListeningPeriod | undefined;
  /** The other server's lease as we first saw it. If that grows, the server is alive. */
  #othersLease: number | undefined;
  #isStandingBy = false;
  #unbrokenSince: number | null = null;
  #fault: string | undefined;
  #isClosed = false;
  #turn: Promise<void> = Promise.resolve();
  #told = '';

  constructor(deps: Omit<IntakeDeps, 'changed'>, store: RequestStore) {
    this.#deps = deps;
    this.#store = store;

    this.#intake = new Intake({
      ...deps,
      changed: () => {
        if (this.#intake.period && this.#intake.period !== this.#leased) void this.tick();
        this.#announce();
      },
    });
  }

  get status(): BusStatus {
    const { period, status } = this.#intake;
    const { blindSpots, facts } = status;
    const common = { blindSpots, facts, unbrokenSince: this.#unbrokenSince };

    if (this.#fault !== undefined) {
      const remedy = 'Check that its data folder has room and can be written to.';
      const cause = `The server cannot store events. ${this.#fault}`;

      return { ...common, state: 'down', problems: [{ cause, remedy }] };
    }

    const isCovered = this.#isStandingBy || (period !== undefined && period === this.#leased);
    const waiting = status.state === 'live' ? 'connecting' : status.state;

    return { ...common, state: isCovered ? 'live' : waiting, problems: status.problems };
  }

  onStatus(listener: () => void): () => void {
    this.#changes.on('status', listener);
    return () => this.#changes.off('status', listener);
  }

  /** Someone has just reached the bus, so it is worth trying at once. */
  wake(): void {
    this.#intake.wake();
  }

  tick(): Promise<void> {
    this.#turn = this.#turn.then(async () => {
      try {
        if (!this.#isClosed) await this.#review();
        this.#fault = undefined;
      } catch (error) {
        this.#fault = errorMessage(error);
      }

      this.#announce();
    });

    return this.#turn;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#turn;
    this.#intake.stop();

    const heardAt = this.#leased?.heardAt;
    if (heardAt === undefined) return;

    // If this cannot be written, the lease runs out by itself.
    await this.#store.deps.database
      .write(({ sql }) =>
        sql
          .updateTable('listeners')
          .set({ lease_until: 0, heard_at: heardAt })
          .where('log', '=', this.#deps.log.id)
          .where('server', '=', this.#id)
          .execute(),
      )
      .catch(() => {});
  }

  async #review(): Promise<void> {
    const lease = await this.#lease(this.#store.deps.database.sql);
    const { period, isStarted } = this.#intake;

    if (lease === undefined || !this.#isAnothers(lease)) {
      this.#isStandingBy = false;
      this.#othersLease = undefined;

      if (period) await this.#hold(period);
      else if (!isStarted) this.#intake.start();
      return;
    }

    this.#othersLease ??= lease.lease_until;
    this.#unbrokenSince = lease.unbroken_since;

    // We connect even so, to learn whether the bus accepts this server's sign-in.
    if (!isStarted && !this.#isStandingBy) this.#intake.start();

    if (period && lease.lease_until > this.#othersLease) {
      this.#isStandingBy = true;
      this.#intake.stop();
    }
  }

  async #hold(period: ListeningPeriod): Promise<void> {
    const { log } = this.#deps;
    const isNew = period !== this.#leased;

    const taken = await this.#store.deps.database.write(async (write) => {
      const last = await this.#lease(write.sql);
      if (last && this.#isAnothers(last)) return undefined;

      const gap = last && isNew ? this.#gapBefore(period, last) : undefined;
      if (gap) await log.appendWithin(write, [{ body: '', topic: '', at: gap.to, gap }]);

      const lease: Lease = {
        log: log.id,
        server: this.#id,
        lease_until: Date.now() + LEASE_MS,
        heard_at: period.heardAt,
        unbroken_since: last && !gap ? last.unbroken_since : period.since,
        durable: period.isDurable ? 1 : 0,
      };

      await write.sql
        .insertInto('listeners')
        .values(lease)
        .onConflict((conflict) => conflict.column('log').doUpdateSet(lease))
        .execute();

      return { gap, lease };
    });

    if (taken === undefined) return;
    if (taken.gap) await doubtOpenRequests(this.#store, period.begunAt);

    this.#unbrokenSince = taken.lease.unbroken_since;
    this.#leased = period;
  }

  #gapBefore(period: ListeningPeriod, last: Lease): Gap | undefined {
    const from = (last.server === this.#id ? this.#leased?.heardAt : undefined) ?? last.heard_at;
    const to = period.since;
    const wasKept = last.durable === 1 && period.isDurable && to - from < QUEUE_EXPIRES_MS;

    // The last listener was still there when we began.
    if (from > to || (wasKept && !period.overflowed)) return undefined;

    const reason = wasKept
      ? 'The server was not listening, and its queue on the broker filled up.'
      : 'The server was not listening, and the bus replays nothing.';

    return { from, to, reason };
  }

  #lease(sql: Sql): Promise<Lease | undefined> {
    return sql
      .selectFrom('listeners')
      .selectAll()
      .where('log', '=', this.#deps.log.id)
      .executeTakeFirst();
  }

  #isAnothers(lease: Lease): boolean {
    return lease.server !== this.#id && Date.now() < lease.lease_until;
  }

  #announce(): void {
    const status = JSON.stringify(this.status);
    if (status === this.#told) return;

    this.#told = status;
    this.#changes.emit('status');
  }
}
