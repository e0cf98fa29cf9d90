import { type Action, failure, type Outcome } from '../../../model/action.ts';
import type { Connection } from '../../../model/source.ts';
import { newId } from '../../../protocol/digest.ts';
import { isBroker } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { Commands } from './commands.ts';
import { eventFrom, NOT_CURRENT, personAt } from './outgoing.ts';
import { Records } from './records.ts';
import { Workflows } from './workflows.ts';

export type Errands = Pick<Connection, 'act' | 'close'>;

/** What a person can start, as opposed to answer. */
export function openErrands(link: BusLink): Errands {
  const commands = new Commands(link);
  const records = new Records(link);
  const workflows = new Workflows(link);

  async function act(action: Action): Promise<Outcome> {
    switch (action.type) {
      case 'open-approval':
        return openApproval(link, action.approvalId.trim());
      case 'create-record':
        return records.create(action.agentId);
      case 'send-command':
        return commands.send(action.command);
      case 'retry-command':
        return commands.retry(action.taskId);
      case 'roll-call':
        return callTheRoll(link);
      case 'follow-workflow':
        return workflows.set(action.workflowId, action.follow);
      default:
        return failure('This source cannot do that.');
    }
  }

  return { act, close: () => commands.close() };
}

async function openApproval(link: BusLink, id: string): Promise<Outcome> {
  if (isBroker(link.context)) return failure('A plain broker holds no approvals.');
  if (!/^\w[\w.:-]*$/.test(id)) return failure('That is not an approval’s id, which is a UUID.');

  // The server writes a UUID in lower case, however it was asked for.
  const canonicalId = /^[\da-f-]{36}$/i.test(id) ? id.toLowerCase() : id;
  const failed = await link.approvals.read(canonicalId);

  return failed === null ? { ok: true, id: canonicalId } : failure(`${failed.reason}.`);
}

function callTheRoll(link: BusLink): Outcome {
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
