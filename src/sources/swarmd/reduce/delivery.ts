import type { Choice, Delivery, DeliveryState } from '../../../model/decision.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import type { AskRecord, OurAnswer, Resolution } from './askRecord.ts';

/** A reply to a form reaches the daemon as an approval. */
const OUTCOMES: Record<Choice, Resolution['state'][]> = {
  approve: ['approved'],
  deny: ['denied'],
  reply: ['answered', 'approved'],
  'hand-back': ['terminal'],
};

type Progress = [state: DeliveryState, detail?: string | null];

/** What became of our answer, going by the daemon's evidence. A 200 alone is not evidence. */
export function deliveryOf(
  record: AskRecord,
  resolution: Resolution | null,
  now: number,
): Delivery | null {
  const { answer } = record;
  if (answer === null) return null;

  const [state, detail = null] = resolution
    ? settled(record, answer, resolution, now)
    : unsettled(answer, now);

  return { state, choice: answer.choice, at: answer.at, detail };
}

/** Whether the outcome is the one that our answer asked for, and may be credited to it. */
export function isOurs({ answer, listed }: AskRecord, resolution: Resolution): boolean {
  if (answer === null || answer.step === 'late' || answer.step === 'refused') return false;
  if (!OUTCOMES[answer.choice].includes(resolution.state)) return false;
  if (resolution.by === 'reviewer') return false;

  const otherReply = resolution.reason !== null && resolution.reason.trim() !== answer.text.trim();
  return !(listed?.via === 'question' && otherReply);
}

function settled(
  record: AskRecord,
  answer: OurAnswer,
  resolution: Resolution,
  now: number,
): Progress {
  if (isOurs(record, resolution)) {
    // Two equal answers can race. Until our own request returns, either could have won.
    if (answer.step === 'sending') return unsettled(answer, now);

    const state =
      record.completedAt !== null || answer.step === 'delivered' ? 'completed' : 'accepted';
    const replyLost = answer.step === 'silent' && answer.detail !== null;

    return [
      state,
      replyLost
        ? 'The daemon’s reply was lost, so someone else may have given this same answer.'
        : null,
    ];
  }

  if (answer.step === 'refused') return ['refused', answer.detail];

  switch (resolution.state) {
    case 'withdrawn':
      return answer.step === 'late'
        ? ['refused', 'The request was withdrawn before your answer arrived.']
        : ['unconfirmed', 'The request is gone, and it is not known whether your answer was used.'];
    case 'terminal':
      return ['superseded', 'The request went to the terminal before your answer arrived.'];
    default:
      return ['superseded', `Someone else${creditOf(resolution)} ${resolution.state} it first.`];
  }
}

function unsettled(answer: OurAnswer, now: number): Progress {
  switch (answer.step) {
    case 'refused':
      return ['refused', answer.detail];
    case 'late':
      return ['superseded', 'The request was already closed.'];
    case 'delivered':
      return ['completed'];
    case 'silent':
      return ['unconfirmed', answer.detail];
    default:
      return [now >= ackDeadline(answer.at) ? 'unconfirmed' : answer.step];
  }
}

function creditOf({ by }: Resolution): string {
  return by === null ? '' : ` (${by})`;
}
