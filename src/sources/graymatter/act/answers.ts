import { ALREADY_ANSWERED, REQUEST_CHANGED, REQUEST_CLOSED } from '../../../decisions/answering.ts';
import { decisionKeyOf } from '../../../decisions/decision.ts';
import { failure, type Outcome } from '../../../model/action.ts';
import type { Answer, Decision, DeliveryState } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import { newId } from '../../../protocol/digest.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { AnswerTracker } from '../../kit/answerTracker.ts';
import type { ApprovalIndex } from '../decisions/approvalIndex.ts';
import type { OwnRequests } from '../decisions/pageRequests.ts';
import { readApproval } from '../decode/approval.ts';
import { decodeFrame } from '../decode/frame.ts';
import type { AnswerRecord } from '../input.ts';
import { approvalPath } from '../link/approvals.ts';
import { settingsOf } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { isNotOffered, isUncertain } from '../link/rest.ts';
import { sendFrameOf } from '../link/session.ts';
import { answerTo } from './answerEvent.ts';
import { eventFrom, NOT_CURRENT, personAt } from './outgoing.ts';

type Progress = Pick<AnswerRecord, 'stage'> & Partial<Pick<AnswerRecord, 'detail' | 'at'>>;

const BUS_KEY = decisionKeyOf({ origin: 'bus', id: '' });

/** Sends answers and records each step. The reducer works out the state that is shown. */
export class Answers {
  readonly #link: BusLink;
  readonly #approvals: ApprovalIndex;
  readonly #requests: OwnRequests;
  readonly #tracker = new AnswerTracker();

  constructor(link: BusLink) {
    this.#link = link;
    this.#approvals = link.context.reducer.approvals;
    this.#requests = link.context.reducer.requests;
  }

  /** The engine has checked the answer against the row that it shows. The reducer may be ahead. */
  async send(answer: Answer): Promise<Outcome> {
    const { choice } = answer;
    const decision = this.#decisionAt(answer.decisionKey);

    if (!this.#link.isCurrent) return failure(NOT_CURRENT);
    if (!decision?.open) return failure(REQUEST_CLOSED);
    if (decision.revision !== answer.revision) return failure(REQUEST_CHANGED);

    if ((choice !== 'approve' && choice !== 'deny') || !decision.choices.includes(choice)) {
      return failure('This request cannot be answered that way.');
    }

    if (decision.delivery !== null && decision.delivery.state !== 'refused') {
      return failure(ALREADY_ANSWERED);
    }

    const attempt = this.#draft(decision, answer, choice);
    return typeof attempt === 'string' ? failure(attempt) : this.#deliver(attempt);
  }

  /** The same answer again, with the same id, so that whoever has it already ignores it. */
  async resend(decisionKey: string): Promise<Outcome> {
    const decision = this.#decisionAt(decisionKey);
    const attempt = decision && this.#lastAttemptAt(decision);

    if (!this.#link.isCurrent) return failure(NOT_CURRENT);

    if (attempt === undefined || !decision?.delivery || !isLost(decision.delivery.state)) {
      return failure('There is no unconfirmed answer to send again.');
    }

    const isWanted =
      decision.origin === 'bus'
        ? decision.canResend
        : decision.open && decision.delivery.state === 'unconfirmed';
    return isWanted ? this.#deliver(attempt) : failure(REQUEST_CLOSED);
  }

  acknowledgeAlarm(decisionKey: string): Outcome {
    const { context } = this.#link;
    const decision = this.#decisionAt(decisionKey);
    if (!decision?.alarm) return failure('This request has no alarm.');

    context.emit({
      kind: 'alarm-acknowledged',
      decision: decision.id,
      request: decision.requestId,
      seenAt: decision.alarm.at,
      by: context.credential?.identity.username,
    });

    return { ok: true };
  }

  close(): void {
    this.#tracker.close();
  }

  #decisionAt(key: string): Decision | undefined {
    const now = this.#link.context.now();
    const id = key.slice(keyOf('graymatter', '').length);
    const onBus =
      key.startsWith(BUS_KEY) && this.#requests.decisionOf(key.slice(BUS_KEY.length), now);

    return (onBus || this.#approvals.decisionOf(id, now))?.row;
  }

  #decisionFor({ decision, event }: AnswerRecord): Decision | undefined {
    const request = this.#requests.ofEvent(event?.parent ?? '');
    return this.#decisionAt(request ? decisionKeyOf(request) : keyOf('graymatter', decision));
  }

  #lastAttemptAt({ origin, id, requestId }: Decision): AnswerRecord | undefined {
    return origin === 'bus' ? this.#requests.attempt(requestId) : this.#approvals.attempt(id);
  }

  /** Returns a sentence if the answer cannot be put into a message. */
  #draft(
    decision: Decision,
    answer: Answer,
    choice: AnswerRecord['choice'],
  ): AnswerRecord | string {
    const { context } = this.#link;
    const person = personAt(context, answer.name);
    const reason = maskText(answer.text.trim());

    const attempt: AnswerRecord = {
      kind: 'attempt',
      decision: decision.id,
      revision: decision.revision,
      answerId: newId(),
      serial: 0,
      stage: 'sending',
      choice,
      at: context.now(),
      by: person.username,
      principalId: person.principalId ?? undefined,
      reason,
      proof: answer.proof ?? undefined,
      askerDirectory: decision.askerDirectory ?? undefined,
    };

    const request =
      decision.origin === 'bus'
        ? this.#requests.recordOf(decision.requestId, attempt.at)
        : undefined;
    if (request === undefined) return attempt;

    const production = decision.productionTarget !== null;
    const outgoing = answerTo(request, {
      choice,
      reason,
      production,
      proof: answer.proof,
    });
    const body = eventFrom(context, person, { ...outgoing, eventId: attempt.answerId });
    if (!sendFrameOf(context, body)) return 'The answer is too long for the bus. Shorten it.';

    const event = decodeFrame(body, attempt.at);
    return event.kind === 'event' ? { ...attempt, event } : 'Type a name of a usual length.';
  }

  #deliver(attempt: AnswerRecord): Promise<Outcome> | Outcome {
    const sending = this.#record(attempt, { stage: 'sending', at: this.#link.context.now() });
    this.#tracker.startAckTimeout(sending.answerId, () => this.#markUnconfirmed(sending));

    return sending.event ? this.#publish(sending, sending.event.original) : this.#post(sending);
  }

  #publish(attempt: AnswerRecord, event: string): Outcome {
    const refuse = (detail: string): void =>
      void this.#record(attempt, { stage: 'refused', detail });
    if (this.#link.bus.publish(event, refuse)) return { ok: true, id: attempt.decision };

    refuse(NOT_CURRENT);
    return failure(NOT_CURRENT);
  }

  async #post(attempt: AnswerRecord): Promise<Outcome> {
    const { context, rest, approvals } = this.#link;
    const { decision: id, choice } = attempt;
    const verb = choice === 'approve' ? 'approve' : settingsOf(context).approvalRejectVerb;

    // The digest of what was shown: the server refuses it if the action has changed since.
    const body = {
      actionDigest: this.#approvals.approval(id)?.actionDigest,
      comment: attempt.reason,
    };
    const reply = await rest.post(`${approvalPath(id)}/${encodeURIComponent(verb)}`, body);
    if (rest.closed) return failure('The connection was closed before the server replied.');

    const approval = reply.ok ? readApproval(reply.body) : undefined;

    if (approval?.id === id) context.emit(approval);
    else await approvals.read(id);

    const { state } = this.#decisionAt(keyOf('graymatter', id)) ?? {};
    const tookEffect = state === (choice === 'approve' ? 'approved' : 'denied');

    if (reply.ok) {
      // Until the server's record shows it, a bare success confirms nothing.
      if (tookEffect) this.#record(attempt, { stage: 'accepted' });
      return { ok: true, id };
    }

    const cannotDeny = choice === 'deny' && isNotOffered(reply) && state === 'pending';
    const detail = cannotDeny
      ? 'This server offers no way to reject an approval. Leave it unapproved, or reject it there.'
      : `${reply.reason}.`;

    this.#record(attempt, { stage: isUncertain(reply) ? 'unconfirmed' : 'refused', detail });
    return isUncertain(reply) && tookEffect ? { ok: true, id } : failure(detail);
  }

  #record(attempt: AnswerRecord, progress: Progress): AnswerRecord {
    const decision = this.#decisionFor(attempt);
    const serial = ((decision && this.#lastAttemptAt(decision))?.serial ?? 0) + 1;
    const recorded = { ...attempt, detail: undefined, ...progress, serial };

    this.#link.context.emit(recorded);
    return recorded;
  }

  #markUnconfirmed(attempt: AnswerRecord): void {
    const decision = this.#decisionFor(attempt);
    if (!decision || this.#lastAttemptAt(decision)?.serial !== attempt.serial) return;

    const state = decision.delivery?.state;
    if (state === 'sending' || (state === 'sent' && attempt.choice === 'approve'))
      this.#record(attempt, { stage: 'unconfirmed' });
  }
}

function isLost(state: DeliveryState): boolean {
  return state === 'unconfirmed' || state === 'refused';
}
