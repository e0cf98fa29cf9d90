import { type CommandDraft, type Failure, failure } from '../../../model/action.ts';
import type { Identity } from '../../../model/link.ts';
import type { Credential } from '../../../model/source.ts';
import { type Fields, fields, text, word } from '../../../protocol/json.ts';
import { identifier } from '../decode/envelope.ts';
import { isUncertain, quote, type Rest } from '../link/rest.ts';
import type { Outgoing } from './outgoing.ts';

/* The two forms in which a person's command travels, from a page alone and from the server alike. */

export const SENT_FROM_CONSOLE = 'Sent from the console';

interface Addressing {
  id: string;
  thread: string;
  /** The agent of the instance that the draft names, if known. */
  agentId: string | undefined;
  isProduction: boolean;
}

export function commandEvent(draft: CommandDraft, addressing: Addressing): Outgoing {
  const { id, thread, agentId, isProduction } = addressing;

  return {
    eventId: id,
    type: 'swarm.command.requested',
    correlationId: thread,
    target: { instanceId: draft.agentId, agentId },
    workspace: draft.environment ? { environment: draft.environment } : undefined,
    requiresAck: true,
    ttlMs: draft.timeoutMs,
    security: {
      // A deploy that names no environment is production, and only this tells every console so.
      deploymentTarget: draft.environment || (isProduction ? 'production' : 'none'),
      productionAllowed: isProduction,
    },
    payload: { action: draft.action, data: dataOf(draft) },
  };
}

interface Posting {
  person: Identity;
  credential: Credential | null;
  now: number;
  /** For a retry, the first attempt's thread. */
  thread: string | undefined;
}

/** `delivery` is the frame that the agent gets. The server need not show it to anyone else. */
export type Posted =
  { ok: true; id: string; delivery: string } | (Failure & { isUncertain: boolean });

/** Sends through ValkyrAI. The real agent bridge drops v0.1 commands, and takes only this form. */
export async function postCommand(
  rest: Rest,
  draft: CommandDraft,
  posting: Posting,
): Promise<Posted> {
  const targetInstanceId = draft.agentId;
  const message = legacyMessage(draft, posting, await tenantScope(rest));
  const reply = await rest.post('v1/swarm-ops/command', { targetInstanceId, message });

  if (!reply.ok) {
    const doubt = isUncertain(reply)
      ? ' It may have been delivered: look before sending again.'
      : '';
    return { ...failure(`${reply.reason}.${doubt}`), isUncertain: isUncertain(reply) };
  }

  // A rejection comes with HTTP 200 too.
  const receipt = fields(reply.body);
  const id = identifier(receipt.commandId);

  if (id === undefined || word(receipt.status) === 'rejected') {
    const code = quote(
      text(receipt.rejectionCode ?? receipt.status) ?? 'no reason given',
      posting.credential,
    );
    return { ...failure(`The server rejected the command: ${code}.`), isUncertain: false };
  }

  return {
    ok: true,
    id,
    delivery: JSON.stringify({ commandId: id, targetInstanceId, command: message }),
  };
}

function legacyMessage(
  draft: CommandDraft,
  { person, now, thread }: Posting,
  scope: Fields | undefined,
): Fields {
  const { username, principalId } = person;

  return {
    type: 'COMMAND',
    timestamp: new Date(now).toISOString(),
    fromSwarm: { swarmType: 'USER', username, principalId: principalId ?? undefined },
    toSwarm: { swarmType: 'AGENT', instanceId: draft.agentId },
    ttl: draft.timeoutMs,
    priority: 'NORMAL',
    payload: {
      action: draft.action,
      data: JSON.stringify({ ...dataOf(draft), scope }),
      metadata: JSON.stringify({ controlSurface: 'swarmdeck', correlationId: thread, scope }),
    },
  };
}

/** Undefined on a server that has no tenants. */
async function tenantScope(rest: Rest): Promise<Fields | undefined> {
  const reply = await rest.get(
    'v1/tenant-schemas/preflight/graymatter_status?operation=memory.write',
  );
  const { schemaName, isolationMode } = fields(reply.ok && reply.body);

  return text(schemaName) === undefined
    ? undefined
    : { tenantSchemaName: schemaName, runtimeIsolationMode: isolationMode };
}

function dataOf({ instruction, environment, host }: CommandDraft): Fields {
  return { instruction, environment: environment || undefined, target: host || undefined };
}
