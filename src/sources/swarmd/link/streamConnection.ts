import type { Diagnosis, LinkState } from '../../../model/link.ts';
import { type DaemonClient, route } from '../rest/client.ts';
import { healthSchema } from '../rest/state.ts';
import type { DaemonContext } from './context.ts';
import { BUFFERED, CUT, SILENT } from './diagnosis.ts';
import { Polls } from './polls.ts';
import type { Position } from './position.ts';
import { Stream } from './stream.ts';

/** Two of the daemon's 15-second keep-alives, and a little over. */
export const STALL_AFTER_MS = 32_000;

/** The daemon sends a ping as soon as its replay is written, so the first bytes are never late. */
export const FIRST_BYTES_WITHIN_MS = 8_000;

const SEQ_FORMAT = new Intl.NumberFormat('en');

export interface Ending {
  state: LinkState;
  problems: Diagnosis[];
}

/** One connection to the daemon, from its health check until the stream is lost. */
export class StreamConnection {
  readonly polls: Polls;
  /** Whether the stream ever caught up. */
  wasLive = false;

  readonly #context: DaemonContext;
  readonly #client: DaemonClient;
  readonly #position: Position;
  readonly #stop = new AbortController();
  #watchdog: ReturnType<typeof setTimeout> | undefined;
  #stalled = false;
  #reportedSeq: number | null = null;

  constructor(context: DaemonContext, client: DaemonClient, position: Position) {
    this.#context = context;
    this.#client = client;
    this.#position = position;

    const listener = {
      isWatching: () => this.wasLive && context.attended() && !context.config.readOnly,
      onPolled: () => this.wasLive && this.#reportLive(),
    };

    this.polls = new Polls(context, client, listener, this.#stop.signal);
  }

  /** Throws if the daemon is unreachable or refuses us. `healthSignal` aborts the health check. */
  async run(healthSignal: AbortSignal | null): Promise<Ending> {
    try {
      await this.#handshake(healthSignal);
      return await this.#listen();
    } catch (error) {
      if (this.#stalled) return this.#stall();
      throw error;
    } finally {
      this.#context.reducer.replaying = false;
      this.stop();
    }
  }

  stop(): void {
    clearTimeout(this.#watchdog);
    this.#stop.abort();
  }

  async #handshake(healthSignal: AbortSignal | null): Promise<void> {
    const { signal } = this.#stop;
    const healthCheckSignal = healthSignal ? AbortSignal.any([signal, healthSignal]) : signal;

    const health = await this.#client.get(route(['health']), healthSchema, healthCheckSignal);
    const snapshot = await this.polls.read();
    const isNew = await this.#position.isNewDatabase(this.#client, snapshot.seq, signal);
    signal.throwIfAborted();

    if (isNew) this.#position.reset();
    this.#position.begin(snapshot.seq);
    this.polls.start(snapshot);

    const facts = [{ label: 'Version', value: health.version || 'unknown', mono: true }];
    this.#context.report({ facts });
  }

  async #listen(): Promise<Ending> {
    const stream = new Stream(this.#context, this.#position, {
      onBytes: () => this.#onBytes(),
      onCaughtUp: () => this.#onCaughtUp(),
      onLiveEvent: (event) => this.polls.refreshFor(event),
    });

    this.#context.reducer.replaying = true;
    this.#expectBytesWithin(FIRST_BYTES_WITHIN_MS);
    const end = await stream.follow(this.#client, this.#stop.signal);

    if (this.#stalled) return this.#stall();
    if (end === 'cut') return { state: 'down', problems: [CUT] };

    this.#position.reset();
    return { state: 'connecting', problems: [] };
  }

  #onBytes(): void {
    const { seq } = this.#position;

    // Bytes are arriving, so stop showing the outage while a long replay runs.
    if (this.#reportedSeq === null && !this.wasLive) {
      this.#context.report({ state: 'connecting', problems: [] });
    }

    this.#context.heard();
    this.#expectBytesWithin(STALL_AFTER_MS);

    if (seq !== this.#reportedSeq)
      this.#context.report({ detail: `seq ${SEQ_FORMAT.format(seq)}` });
    this.#reportedSeq = seq;
  }

  #onCaughtUp(): void {
    this.wasLive = true;
    this.#context.reducer.replaying = false;
    this.#reportLive();

    // Replayed events trigger no poll, and some may be newer than the first snapshot.
    this.polls.refreshAll();
  }

  #reportLive(): void {
    const { problems, stateProblem } = this.polls;
    this.#context.report({ state: 'live', catchingUp: stateProblem !== null, problems });
  }

  #expectBytesWithin(ms: number): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => {
      this.#stalled = true;
      this.stop();
    }, ms);
  }

  #stall(): Ending {
    return { state: 'stalled', problems: [this.polls.stateProblem ? SILENT : BUFFERED] };
  }
}
