import { failure, messageOf, type Outcome } from '../../../model/action.ts';
import type { Answer } from '../../../model/decision.ts';
import { countMasks, maskText } from '../../../protocol/mask/index.ts';
import {
  ALREADY_ANSWERED,
  AnswerTracker,
  REQUEST_CHANGED,
  REQUEST_CLOSED,
} from '../../kit/answerTracker.ts';
import { type AnswerStep, type Ask, type GivenAnswer, refOf } from '../inputs.ts';
import type { AskRecord } from '../reduce/askRecord.ts';
import { type DaemonClient, statusOf } from '../rest/client.ts';
import { answerRequest, isDelivered } from './answerRequest.ts';
import type { DaemonContext } from './context.ts';
import { type ListedAsk, SnapshotReader } from './snapshot.ts';

type Step = [step: AnswerStep, detail?: string];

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

    if ([text, ...picks.flat()].some((words) => countMasks(words) > 0)) {
      const reason = 'Your answer held a secret, which was not kept. Give it again.';
      return this.#finish(record.ref, ['refused', reason]);
    }

    return this.#deliver(record, { choice, text, picks, name, revision });
  }

  async #deliver(record: AskRecord | undefined, answer: GivenAnswer): Promise<Outcome> {
    if (!record?.listed || record.resolution || record.unlisted) return failure(REQUEST_CLOSED);
    if (record.restored) return failure('The daemon has yet to list this request again.');
    if (this.#tracker.isSending(record.ref)) return failure('An answer is on its way.');

    const { ref, listed } = record;
    const again = record.answer !== null && record.answer.step !== 'refused';
    const picks = answer.picks.map((pick) => pick.map(maskText));

    this.#context.emit({
      kind: 'answer',
      ref,
      answer: { ...answer, text: maskText(answer.text), picks },
    });
    this.#tracker.startAckTimeout(ref, () => this.#markUnconfirmed(ref));

    const step = await this.#tracker.track(ref, () => this.#send(listed, answer));
    return this.#finish(ref, again ? afterSecondTry(step) : step);
  }

  async #send(ask: Ask, answer: GivenAnswer): Promise<Step> {
    let listed: ListedAsk | undefined;

    // A run takes a second answer with a 200 and passes it to the agent, so look before sending.
    // The daemon refuses a second answer to a question by itself, and may not list an old one.
    if (ask.via !== 'question') {
      try {
        const { asks } = await new SnapshotReader(this.#client).read(false, this.#signal);
        listed = asks.find((other) => refOf(other) === refOf(ask));
      } catch (error) {
        return ['refused', `Nothing was sent. ${messageOf(error)}`];
      }

      if (listed === undefined) return ['late'];
      if (listed.digest !== answer.revision) return ['refused', REQUEST_CHANGED];
    }

    try {
      const { path, body } = answerRequest(ask, answer, listed?.unmasked);
      return [isDelivered(await this.#client.send('POST', path, body)) ? 'delivered' : 'sent'];
    } catch (error) {
      return stepAfter(error);
    }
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

/** The first try may yet have arrived, and may even be what closed the request. */
function afterSecondTry([step, detail]: Step): Step {
  if (step === 'late') return ['sent'];
  return [step === 'refused' ? 'silent' : step, detail];
}

function stepAfter(error: unknown): Step {
  const status = statusOf(error);

  // With no reply, or a gateway's in place of the daemon's, the answer may still have arrived.
  if (status === null || status >= 500) return ['silent', messageOf(error)];
  return [status === 404 || status === 409 ? 'late' : 'refused', messageOf(error)];
}
