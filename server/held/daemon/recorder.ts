import { masksIn } from '../../../src/decisions/decision.ts';
import { withRemark } from '../../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord, type Vote } from '../../../src/decisions/record.ts';
import type { Engine } from '../../../src/engine/engine.ts';
import type { Decision } from '../../../src/model/decision.ts';
import { isCurrent } from '../../../src/model/link.ts';
import type { Network } from '../../../src/model/source.ts';
import { Poller } from '../../../src/sources/kit/poller.ts';
import { SnapshotReader } from '../../../src/sources/swarmd/link/snapshot.ts';
import type { DaemonReducer } from '../../../src/sources/swarmd/reduce/reducer.ts';
import { DaemonClient } from '../../../src/sources/swarmd/rest/client.ts';
import type { RequestStore } from '../../decisions/store.ts';
import type { RequestTransaction } from '../../decisions/transaction.ts';
import { awaitsOwnCall, recordOf, unanswered, withCard, withOutcome } from '../follow.ts';
import { startDaemonEngine } from './engine.ts';
import { envelopeOf, findRecord, keysOf, NO_CARD } from './identity.ts';
import { originalOf } from './original.ts';

/** How soon a row that could not be stored, or had to wait, is tried again. */
const RETRY_MS = 250;

/** A prompt reads as a notice for a moment before the daemon says that it holds it for us. */
const NOTICE_DELAY_MS = 1000;

/** Longer than a poll takes to bring an ask that another server saw first. */
const SWEEP_EVERY_MS = 15_000;

/** Other writers get a turn between batches. */
const BATCH = 50;

/** Keeps a record of each of the daemon's asks and notices. Several servers may do so at once. */
export class DaemonRecorder {
  readonly client: DaemonClient;
  readonly #store: RequestStore;
  readonly #engine: Engine;
  readonly #poller = new Poller(RETRY_MS, () => this.#storeChanges().catch(() => {}));
  /** The rows that have yet to be stored, with when each first changed. */
  readonly #changed = new Map<string, number>();
  /** The ids of the open records, by the key of the row that backs each. */
  readonly #open = new Map<string, string>();
  #reducer: DaemonReducer | undefined;
  #recordedUntil: number | undefined;
  #sweep = { at: Number.NEGATIVE_INFINITY, version: 0 };
  #isClosed = false;

  constructor(store: RequestStore, network: Network) {
    this.client = new DaemonClient(network);
    this.#store = store;

    this.#engine = startDaemonEngine(network, (reducer) => {
      this.#reducer = reducer;
    });

    this.#engine.board.decisions.subscribe((key) => {
      if (!this.#changed.has(key)) this.#changed.set(key, performance.now());
      void this.#poller.run();
    });

    this.#poller.start();
    void this.#poller.run();
  }

  /** Polls the daemon's lists now, or dials now if the link is down. */
  hurry(): void {
    if (this.#isCurrent()) void this.#engine.act('swarmd', { type: 'refresh' });
    else if (this.#engine.board.links.all()[0]?.state === 'down') this.#engine.wake();
  }

  /** Resolves once all that has been heard so far is stored. */
  flush(): Promise<void> {
    return this.#poller.run();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#poller.stop();

    await this.#engine.close();
    await this.#poller.run();
  }

  async #storeChanges(): Promise<void> {
    if (this.#isClosed) return;
    if (this.#recordedUntil === undefined) await this.#noteWhatIsStored();

    const due = [...this.#changed].filter(([key, since]) => this.#isDue(key, since));

    for (let start = 0; start < due.length && !this.#isClosed; start += BATCH) {
      await this.#storeBatch(due.slice(start, start + BATCH).map(([key]) => key));
    }

    if (performance.now() - this.#sweep.at < SWEEP_EVERY_MS || !this.#isCurrent()) return;

    // The link reads live a moment before the engine publishes what the replay brought.
    this.#reducer?.publish(this.#store.deps.now());
    if (this.#changed.size === 0) await this.#closeVanished();
  }

  async #noteWhatIsStored(): Promise<void> {
    this.#sweep.version = await this.#store.newestVersion();

    for await (const { record, position } of this.#store.history({ closedOnly: true })) {
      if (record.origin !== 'daemon') continue;

      this.#recordedUntil = position.sortedAt + NOTICE_DELAY_MS;
      return;
    }

    this.#recordedUntil = 0;
  }

  #isDue(key: string, since: number): boolean {
    const row = this.#engine.board.decisions.get(key);
    const isNewNotice = row?.kind === 'notice' && row.open;

    return !isNewNotice || performance.now() - since >= NOTICE_DELAY_MS;
  }

  async #storeBatch(keys: string[]): Promise<void> {
    const { decisions } = this.#engine.board;
    const rows = keys.map((key) => decisions.get(key));
    const hasSecrets = rows.some(
      (row) => row?.open && !this.#open.has(row.key) && masksIn(row) > 0,
    );

    // With no original, the card counts as clipped.
    const listing = hasSecrets
      ? await new SnapshotReader(this.client).read(false).catch(() => undefined)
      : undefined;

    const records = await this.#store.change(async (requests) => {
      const stored: (RequestRecord | undefined)[] = [];

      for (const [index, key] of keys.entries()) {
        const row = rows[index];
        const ask = this.#reducer?.asks.behind(key);
        const original = ask && listing && originalOf(ask, listing.asks);

        stored.push(
          await (row ? this.#follow(requests, row, original) : this.#drop(requests, key)),
        );
      }

      return stored;
    });

    for (const [index, key] of keys.entries()) {
      const [row, record] = [rows[index], records[index]];
      const mustWait = row?.open === false && record && awaitsOwnCall(record);

      if (record && isOpen(record)) this.#open.set(key, record.id);
      else this.#open.delete(key);

      if (!mustWait && decisions.get(key) === row) this.#changed.delete(key);
    }
  }

  async #follow(
    requests: RequestTransaction,
    row: Decision,
    original: ReturnType<typeof originalOf>,
  ): Promise<RequestRecord | undefined> {
    const { now, guardrails } = this.#store.deps;
    const ask = this.#reducer?.asks.behind(row.key);
    const name = ask?.listed ?? ask?.announced;
    const found = await findRecord(requests, row, ask);

    if (found === undefined && this.#mayRepeatAnAsk(row)) return undefined;

    const record = found ?? {
      ...recordOf(row, await requests.freeId(row.id), 'daemon'),
      envelope: name ? envelopeOf(name) : null,
    };

    if (found === undefined) {
      for (const key of keysOf(row, ask)) await requests.link(key, record.id, 'swarmd');
    }

    if (record.revision === NO_CARD) {
      const { card, revision, askedAt, asker, related } = recordOf(row, record.id, 'daemon');
      return requests.save({ ...record, card, revision, askedAt, asker, related });
    }

    // The stream alone gives a call cut short, which must not replace the whole.
    const shown = ask?.listed === null ? record : withCard(record, row);
    const mayBeOurs = (vote: Vote): boolean => isSameAnswer(row, vote);
    // Nothing says when a notice ended that was over before we saw it.
    const endedAt = found ? now() : row.askedAt;
    const followed = withOutcome(shown, row, { now: endedAt, guardrails, mayBeOurs });

    return requests.save(followed, record.hasOriginal ? undefined : original);
  }

  /** In a replay no ask is listed, so one that went to the terminal reads as a notice too. */
  #mayRepeatAnAsk({ kind, exhibits, askedAt }: Decision): boolean {
    const isInferred = exhibits.every((exhibit) => 'clipped' in exhibit && exhibit.clipped);
    return kind === 'notice' && isInferred && askedAt <= (this.#recordedUntil ?? 0);
  }

  async #drop(requests: RequestTransaction, key: string): Promise<undefined> {
    const id = this.#open.get(key);
    if (id !== undefined) await this.#closeUnlisted(requests, id);
  }

  /** Closes what ended while no server listened, and left no event. */
  async #closeVanished(): Promise<void> {
    const { version } = this.#sweep;
    const backed = new Set(this.#open.values());
    const mayBeUnlisted = this.#engine.board.links.all()[0]?.blindSpots.length !== 0;

    this.#sweep = { at: performance.now(), version: await this.#store.newestVersion() };
    if (mayBeUnlisted) return;

    for await (const record of this.#store.changedAfter('swarmd', 0, { activeOnly: true })) {
      if (record.version > version || backed.has(record.id) || !isOpen(record)) continue;
      await this.#store.change((requests) => this.#closeUnlisted(requests, record.id));
    }
  }

  async #closeUnlisted(requests: RequestTransaction, id: string): Promise<void> {
    const record = await requests.get(id);
    if (record === undefined || !isOpen(record)) return;

    const now = this.#store.deps.now();
    const isInTerminal = record.kind === 'notice' || now >= (record.deadline?.at ?? Infinity);
    const closed = unanswered(record, isInTerminal ? 'terminal' : 'withdrawn', now);

    await requests.save(withRemark(closed, 'The daemon no longer tells of this request.'));
  }

  #isCurrent(): boolean {
    return this.#engine.board.links.all().some(isCurrent);
  }
}

/** The daemon names only its model reviewer, and repeats only a question's reply. */
function isSameAnswer({ kind, ruling }: Decision, vote: Vote): boolean {
  if (kind === 'question') return (ruling?.reason ?? vote.reason).trim() === vote.reason;
  return ruling?.by !== 'reviewer';
}
