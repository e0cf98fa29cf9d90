import { ALREADY_ANSWERED, REQUEST_CLOSED } from '../../../decisions/answering.ts';
import { failure, type Outcome } from '../../../model/action.ts';
import type { Answer } from '../../../model/decision.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { AnswerTracker } from '../../kit/answerTracker.ts';
import type { GivenAnswer } from '../inputs.ts';
import type { AskRecord } from '../reduce/askRecord.ts';
import type { DaemonClient } from '../rest/client.ts';
import type { DaemonContext } from './context.ts';
import { type Step, sendAnswer, sendAnswerAgain } from './sendAnswer.ts';

/** Sends each answer once, and records how far it got. */
export class Answers {
  readonly #context: DaemonContext;
  readonly #client: DaemonClient;
  readonly #signal: AbortSignal;
  readonly #tracker = new AnswerTracker();

  constructor(context: DaemonContext, client: DaemonClient, signal: AbortSignal) {
    this.#context = context;
    this.#client = client;
    this.#signal = signal;

    signal.addEventListener('abort', () => this.#tracker.close());
  }

  async answer({ decisionKey, choice, text, picks, name, revision }: Answer): Promise<Outcome> {
    const record = this.#context.reducer.asks.byKey(decisionKey);

    if (record?.answer && record.answer.step !== 'refused') {
      return failure(ALREADY_ANSWERED);
    }

    return this.#deliver(record, { choice, text, picks, name, revision });
  }

  async resend(decisionKey: string): Promise<Outcome> {
    const record = this.#context.reducer.asks.byKey(decisionKey);
    if (!record?.answer) return failure('There is no answer to send again.');

    const { choice, text, picks, name, revision } = record.answer;
    return this.#deliver(record, { choice, text, picks, name, revision });
  }

  async #deliver(record: AskRecord | undefined, answer: GivenAnswer): Promise<Outcome> {
    if (!record?.listed || record.resolution || record.unlisted) return failure(REQUEST_CLOSED);
    if (record.restored)
      return failure('The daemon has not yet confirmed that this request is still open.');
    if (this.#tracker.isSending(record.ref)) return failure('An answer is on its way.');

    const { ref, listed } = record;
    const send = record.answer && record.answer.step !== 'refused' ? sendAnswerAgain : sendAnswer;
    const picks = answer.picks.map((pick) => pick.map(maskText));

    this.#context.emit({
      kind: 'answer',
      ref,
      answer: { ...answer, text: maskText(answer.text), picks },
    });
    this.#tracker.startAckTimeout(ref, () => this.#markUnconfirmed(ref));

    const step = await this.#tracker.track(ref, () => send(this.#client, listed, answer));
    return this.#finish(ref, step);
  }

  #markUnconfirmed(ref: string): void {
    const record = this.#context.reducer.asks.get(ref);
    const waiting = record?.answer?.step === 'sending' || record?.answer?.step === 'sent';

    if (waiting && record.resolution === null) this.#finish(ref, ['silent']);
  }

  #finish(ref: string, [step, detail]: Step): Outcome {
    if (!this.#signal.aborted) {
      this.#context.emit({ kind: 'answer-step', ref, step, detail: detail ?? null });
    }

    return step === 'sent' || step === 'delivered'
      ? { ok: true }
      : failure(detail ?? REQUEST_CLOSED);
  }
}
