import { type Action, failure, type Outcome } from '../../../model/action.ts';
import type { Connection } from '../../../model/source.ts';
import { newId } from '../../../protocol/digest.ts';
import { isBroker } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { OlderEvents } from '../link/olderEvents.ts';
import { Answers } from './answers.ts';
import { Commands } from './commands.ts';
import { eventFrom, NOT_CURRENT, personAt } from './outgoing.ts';
import { Records } from './records.ts';
import { Workflows } from './workflows.ts';

export type Actions = Pick<Connection, 'act' | 'close'>;

/** All that a person can do on the bus. */
export function openActions(link: BusLink): Actions {
  const answers = new Answers(link);
  const commands = new Commands(link);
  const records = new Records(link);
  const older = new OlderEvents(link.context);
  const workflows = new Workflows(link);

  async function act(action: Action): Promise<Outcome> {
    switch (action.type) {
      case 'answer':
        return answers.send(action.answer);
      case 'resend-answer':
        return answers.resend(action.decisionKey);
      case 'acknowledge-alarm':
        return answers.acknowledgeAlarm(action.decisionKey);
      case 'refresh':
        await link.refresh();
        return { ok: true };
      case 'open-approval':
        return openApproval(link, action.approvalId.trim());
      case 'create-record':
        return records.create(action.agentId);
      case 'send-command':
        return commands.send(action.command);
      case 'retry-command':
        return commands.retry(action.taskId);
      case 'roll-call':
        return sendRollCall(link);
      case 'follow-workflow':
        return workflows.set(action.workflowId, action.follow);
      case 'load-older-events':
        return older.loadMore();
      default:
        return failure('This source cannot do that.');
    }
  }

  return {
    act,
    close() {
      answers.close();
      commands.close();
    },
  };
}

async function openApproval(link: BusLink, id: string): Promise<Outcome> {
  if (isBroker(link.context)) return failure('A plain broker holds no approvals.');
  if (!/^\w[\w.:-]*$/.test(id)) return failure('That is not an approval’s id, which is a UUID.');

  // The server writes a UUID in lower case, however it was asked for.
  const canonicalId = /^[\da-f-]{36}$/i.test(id) ? id.toLowerCase() : id;
  const error = await link.approvals.read(canonicalId);

  return error === null ? { ok: true, id: canonicalId } : failure(`${error.reason}.`);
}

function sendRollCall(link: BusLink): Outcome {
  const event = eventFrom(link.context, personAt(link.context, 'swarmdeck'), {
    type: 'swarm.presence.rollcall',
    correlationId: `rollcall-${newId()}`,
    payload: { action: 'rollcall', data: {} },
  });

  if (!link.bus.publish(event)) return failure(NOT_CURRENT);

  // Agents that do not speak v0.1 will not answer, but the registry knows of them.
  void link.refresh();
  return { ok: true };
}
