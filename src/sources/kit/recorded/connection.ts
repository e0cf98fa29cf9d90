import { isAnsweredByServer } from '../../../decisions/answerContext.ts';
import type { Update } from '../../../decisions/api.ts';
import { RequestApi } from '../../../decisions/apiClient.ts';
import { type RecordSource, sourceOf } from '../../../decisions/decision.ts';
import type { RequestRecord } from '../../../decisions/record.ts';
import { type Action, failure, messageOf, type Outcome } from '../../../model/action.ts';
import type { RecordStreamStatus } from '../../../model/link.ts';
import type { Connection, SourceContext } from '../../../model/source.ts';
import { callFor, subjectOf } from './actions.ts';
import type { Input } from './inputs.ts';
import { Lookups } from './lookups.ts';
import { RecordStream } from './recordStream.ts';
import type { RecordReducer } from './records.ts';
import type { MergedRows } from './rows.ts';

export interface RecordConnectionDeps {
  source: RecordSource;
  context: SourceContext<Input, RecordReducer>;
  rows: MergedRows;
  /** The source's own connection, which gets every action that is not for the server. */
  inner: Connection;
  /** An admin erased this request. `held` is the copy that the page had, if any. */
  onErased(marker: RequestRecord, held: RequestRecord | undefined): void;
}

/** Keeps the page's records in step with the server's, and sends it people's answers. */
export class RecordConnection implements Connection {
  readonly #deps: RecordConnectionDeps;
  readonly #api: RequestApi;
  readonly #stream: RecordStream;
  readonly #lookups: Lookups;
  #catchingUp: Promise<void> = Promise.resolve();

  constructor(deps: RecordConnectionDeps) {
    const { source, context, rows } = deps;

    this.#deps = deps;
    this.#api = new RequestApi(context, source === 'graymatter' ? context.credential : null);
    this.#lookups = new Lookups(rows, context.config, (threads) => this.#lookUpSoon(threads));

    this.#stream = new RecordStream(this.#api, {
      route: () => `v1/request-updates?source=${source}&since=${context.reducer.newestVersion}`,
      update: (update) => this.#take(update),
      down: (reason) => {
        this.#report('down', reason);
        this.#lookups.clear();
      },
    });

    this.wake();
  }

  async act(action: Action): Promise<Outcome> {
    const { context, rows, inner } = this.#deps;
    const decision = rows.get(subjectOf(action) ?? '');
    const isForServer = decision && isAnsweredByServer(decision, context.config);
    const call = isForServer ? callFor(action, decision) : null;

    if (!decision || !call) return inner.act(action);

    try {
      const { record, at } = await this.#api.change(decision.requestId, ...call);

      this.#hold(record, at);
      return { ok: true };
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  wake(): void {
    this.#report('connecting');
    this.#stream.connect();
  }

  close(): void {
    this.#stream.close();
    this.#lookups.close();
  }

  #take(update: Update): void {
    const { config, reducer } = this.#deps.context;

    if (update.type === 'record') this.#hold(update.record, update.at);
    if (update.type === 'current') this.#catchingUp = this.#catchUp(update.withheld);
    if (update.type !== 'hello') return;

    const isOutdated = update.settings !== config.server?.settings;

    reducer.doubtAll();
    this.#report(isOutdated ? 'outdated' : 'connecting');
    if (isOutdated) this.#stream.pause();
  }

  /** Asks about whatever the page holds that the stream has not vouched for. */
  async #catchUp(withheld: string | null): Promise<void> {
    const { reducer, emit } = this.#deps.context;
    const { signal } = this.#stream;
    const doubted = reducer.unconfirmed().map(({ thread }) => thread);

    await this.#lookUp([...doubted, ...this.#lookups.threads()]);
    if (signal.aborted) return;

    // One that the server keeps back, as it does while a bus is down, is not gone.
    const gone = withheld === null ? reducer.unconfirmed() : [];
    for (const { id } of gone) emit({ kind: 'server-record-gone', id });

    this.#lookups.clear();
    this.#report('live', withheld);
  }

  async #lookUpSoon(threads: string[]): Promise<void> {
    await this.#catchingUp;
    if (!this.#stream.signal.aborted) await this.#lookUp(threads);
  }

  async #lookUp(threads: string[]): Promise<void> {
    const { signal } = this.#stream;

    try {
      for await (const { items, at } of this.#api.inThreads([...new Set(threads)], signal)) {
        for (const { record } of items) this.#hold(record, at);
      }
    } catch (error) {
      if (!signal.aborted) this.#stream.fail(error);
    }
  }

  #hold(record: RequestRecord, at: number): void {
    const { source, context, onErased } = this.#deps;
    if (sourceOf(record) !== source) return;

    const held = context.reducer.get(record.id);
    const isNew = context.emit({ kind: 'server-record', record, at });

    if (isNew && record.erased) onErased(record, held);
  }

  #report(state: RecordStreamStatus['state'], reason: string | null = null): void {
    this.#deps.context.report({ records: { state, reason } });
  }
}
