import { REQUEST_CHANGED } from '../../../decisions/answering.ts';
import { messageOf } from '../../../model/action.ts';
import { countMasks } from '../../../protocol/mask/index.ts';
import { type AnswerStep, type GivenAnswer, refOf, revisionOf } from '../inputs.ts';
import { type DaemonClient, statusOf } from '../rest/client.ts';
import { type AskName, answerRequest, isDelivered } from './answerRequest.ts';
import { findListed, type ListedAsk } from './snapshot.ts';

export type Step = [step: AnswerStep, detail?: string];

/** Sends an answer once, and says how far it got. It never throws. */
export async function sendAnswer(
  client: DaemonClient,
  ask: AskName,
  answer: GivenAnswer,
): Promise<Step> {
  let listed: ListedAsk | undefined;

  // A run takes a second answer with a 200 and passes it to the agent, so look before sending.
  // The daemon refuses a second answer to a question by itself, and may not list an old one.
  if (ask.via !== 'question') {
    try {
      listed = await findListed(client, (other) => refOf(other) === refOf(ask));
    } catch (error) {
      return ['refused', `Nothing was sent. ${messageOf(error)}`];
    }

    if (listed === undefined) return ['late'];
    if (revisionOf(listed) !== answer.revision) return ['refused', REQUEST_CHANGED];
  }

  try {
    const { path, body } = answerRequest(ask, answer, listed);
    return [isDelivered(await client.send('POST', path, body)) ? 'delivered' : 'sent'];
  } catch (error) {
    return stepAfter(error);
  }
}

/** Sends an answer as it was stored, with any secret in it masked. */
export async function sendAnswerAgain(
  client: DaemonClient,
  ask: AskName,
  answer: GivenAnswer,
): Promise<Step> {
  if ([answer.text, ...answer.picks.flat()].some((words) => countMasks(words) > 0)) {
    return ['refused', 'Your answer held a secret, which was not kept. Give it again.'];
  }

  const [step, detail] = await sendAnswer(client, ask, answer);

  // The first try may yet have arrived, and may even be what closed the request.
  if (step === 'late') return ['sent'];
  return [step === 'refused' ? 'silent' : step, detail];
}

function stepAfter(error: unknown): Step {
  const status = statusOf(error);

  // With no reply, or a gateway's in place of the daemon's, the answer may still have arrived.
  if (status === null || status >= 500) return ['silent', messageOf(error)];
  return [status === 404 || status === 409 ? 'late' : 'refused', messageOf(error)];
}
