import { type Action, failure, type Outcome } from '../../../model/action.ts';
import { retryDelayMs } from '../../../model/backoff.ts';
import type { Connection } from '../../../model/source.ts';
import { DaemonClient, statusOf } from '../rest/client.ts';
import { Answers } from './answers.ts';
import type { DaemonUplink } from './context.ts';
import { diagnose } from './diagnosis.ts';
import { Position } from './position.ts';
import { pause } from './repeater.ts';
import { type Ending, StreamConnection } from './streamConnection.ts';

/** After a sleep, the first request may go out on a pooled socket that is long dead. */
const PATIENCE_AFTER_WAKE_MS = 2_000;

/** Makes one attempt after another, for as long as the console is open. */
export class DaemonConnection implements Connection {
  readonly #context: DaemonUplink;
  readonly #client: DaemonClient;
  readonly #position: Position;
  readonly #answers: Answers;
  readonly #closed = new AbortController();
  /** Aborts to end the present attempt, or the wait after it, without a diagnosis. */
  #interrupted = new AbortController();
  #attempt: StreamConnection | null = null;

  constructor(context: DaemonUplink) {
    this.#context = context;
    this.#client = new DaemonClient(context);
    this.#position = new Position(context);
    this.#answers = new Answers(context, this.#client, this.#closed.signal);

    if (context.reducer.asks.open().length > 0) context.emit({ kind: 'restored' });
    void this.#keepConnected();
  }

  async act(action: Action): Promise<Outcome> {
    const outcome = await this.#carryOut(action);

    this.#attempt?.polls.cueAll();
    return outcome;
  }

  wake(): void {
    this.#context.report({ state: 'connecting', catchingUp: true, problems: [] });
    this.#interrupt();
  }

  attend(): void {
    this.#attempt?.polls.cueState();
  }

  close(): void {
    this.#closed.abort();
    this.#interrupt();
  }

  async #carryOut(action: Action): Promise<Outcome> {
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

  #interrupt(): void {
    this.#interrupted.abort();
    this.#attempt?.stop();
  }

  async #keepConnected(): Promise<void> {
    let failures = 0;

    while (!this.#closed.signal.aborted) {
      const woken = this.#interrupted.signal.aborted;
      const attempt = new StreamConnection(this.#context, this.#client, this.#position);

      this.#interrupted = new AbortController();
      this.#attempt = attempt;

      const patience = woken ? AbortSignal.timeout(PATIENCE_AFTER_WAKE_MS) : null;
      const ending = await attempt.run(patience).catch(endingOf);
      if (this.#interrupted.signal.aborted) continue;

      failures = attempt.wasLive || woken ? 0 : failures + 1;
      this.#context.report({ ...ending, catchingUp: true });

      // A stall has already taken its time, and the polls should go on through it.
      await pause(
        retryDelayMs(ending.state === 'stalled' ? 0 : failures),
        this.#interrupted.signal,
      );
    }
  }
}

function endingOf(error: unknown): Ending {
  return { state: statusOf(error) === 401 ? 'sign-in' : 'down', problems: [diagnose(error)] };
}
