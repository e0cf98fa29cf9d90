import { type Action, failure, type Outcome } from '../../../model/action.ts';
import type { Connection } from '../../../model/source.ts';
import { RetryLoop, retryDelayMs } from '../../kit/retry.ts';
import { DaemonClient, statusOf } from '../rest/client.ts';
import { Answers } from './answers.ts';
import type { DaemonContext } from './context.ts';
import { diagnose } from './diagnosis.ts';
import { Position } from './position.ts';
import { type Ending, StreamConnection } from './streamConnection.ts';

/** After a sleep, the first request may go out on a pooled socket that is long dead. */
const TIMEOUT_AFTER_WAKE_MS = 2_000;

/** Connects to the daemon, and reconnects for as long as the console is open. */
export class DaemonConnection implements Connection {
  readonly #context: DaemonContext;
  readonly #client: DaemonClient;
  readonly #position: Position;
  readonly #answers: Answers;
  readonly #closed = new AbortController();
  readonly #retry = new RetryLoop(() => void this.#connect());
  #attempt: StreamConnection | null = null;

  constructor(context: DaemonContext) {
    this.#context = context;
    this.#client = new DaemonClient(context);
    this.#position = new Position(context);
    this.#answers = new Answers(context, this.#client, this.#closed.signal);

    if (context.reducer.asks.open().length > 0) context.emit({ kind: 'restored' });
    void this.#connect();
  }

  async act(action: Action): Promise<Outcome> {
    const outcome = await this.#perform(action);

    this.#attempt?.polls.refreshAll();
    return outcome;
  }

  wake(): void {
    this.#context.report({ state: 'connecting', catchingUp: true, problems: [] });
    this.#disconnect();
    void this.#connect(AbortSignal.timeout(TIMEOUT_AFTER_WAKE_MS));
  }

  attend(): void {
    this.#attempt?.polls.attend();
  }

  close(): void {
    this.#closed.abort();
    this.#disconnect();
  }

  async #perform(action: Action): Promise<Outcome> {
    switch (action.type) {
      case 'answer':
        return this.#answers.answer(action.answer);
      case 'resend-answer':
        return this.#answers.resend(action.decisionKey);
      case 'refresh':
        return { ok: true };
      default:
        return failure('The Swarm daemon cannot do that.');
    }
  }

  #disconnect(): void {
    this.#retry.cancel();
    this.#attempt?.stop();
    this.#attempt = null;
  }

  async #connect(wakeTimeout: AbortSignal | null = null): Promise<void> {
    if (this.#closed.signal.aborted) return;

    const attempt = new StreamConnection(this.#context, this.#client, this.#position);
    this.#attempt = attempt;

    const ending = await attempt.run(wakeTimeout).catch(endingOf);
    if (attempt !== this.#attempt) return;

    const isFresh = attempt.wasLive || wakeTimeout !== null;

    // After a stall the delay stays short: time has passed already, and polling should go on.
    this.#retry.backOff((n) => retryDelayMs(isFresh || ending.state === 'stalled' ? 0 : n + 1));
    if (isFresh) this.#retry.reset();

    this.#context.report({ ...ending, catchingUp: true });
  }
}

function endingOf(error: unknown): Ending {
  return { state: statusOf(error) === 401 ? 'sign-in' : 'down', problems: [diagnose(error)] };
}
