import { digestOf } from '../../src/protocol/digest.ts';
import {
  PRODUCTION_ACTIONS,
  PRODUCTION_ENVIRONMENTS,
  PROTECTED_ACTIONS,
} from '../../src/protocol/guarded.ts';
import { type Fields, fields, isOn, text, unpacked, word } from '../../src/protocol/json.ts';
import type { Command } from '../types.ts';

export interface Incoming extends Command {
  thread: string;
  /** The same for a retry, which has another id. */
  fingerprint: string;
  /** The event as it was sent, which a receipt covers. */
  event: Fields;
  isDelivery: boolean;
}

const REQUESTS = ['swarm.command.requested', 'swarm.deploy.requested'];
const PRODUCTION_NAMES = [...PRODUCTION_ENVIRONMENTS, ...PRODUCTION_ACTIONS];

/** A v0.1 request, or a command that came through `v1/swarm-ops/command`. */
export function commandOf(frame: Fields): Incoming | undefined {
  const isDelivery = frame.type === 'agent';
  const message = isDelivery ? fields(unpacked(frame.payload)) : frame;

  if (!isDelivery && !REQUESTS.includes(word(message.type) ?? '')) return undefined;

  const event = isDelivery ? fields(message.command) : message;
  const id = text(isDelivery ? message.commandId : message.eventId);
  if (id === undefined) return undefined;

  const payload = fields(event.payload);
  const thread = text(message.correlationId) ?? id;
  const source = fields(isDelivery ? event.fromSwarm : event.source);

  return {
    id,
    thread,
    action: text(payload.action ?? event.action) ?? '',
    data: unpacked(payload.data ?? event.data),
    from: text(source.agentId ?? source.username ?? source.instanceId) ?? 'unknown',
    environment: environmentsOf(event)[0],
    fingerprint: digestOf([thread, payload, event.workspace]),
    event,
    isDelivery,
  };
}

/**
 * Whether the server opens a card for this command. The bus delivers it all the same, so the agent
 * must hold it back. A person's own command has met the policy before it is published.
 */
export function needsApproval(
  { event, action, data, isDelivery }: Incoming,
  nonProduction: string[],
): boolean {
  if (!isDelivery && fields(event.source).agentType === 'human') return false;

  const capability = fields(event.capability);
  const safe = nonProduction.map(word);
  const environments = environmentsOf(event);

  return (
    word(event.type) === 'swarm.deploy.requested' ||
    isOn(capability.requiresHumanApproval) ||
    (isDelivery && isOn(event.requiresApproval ?? fields(data).requiresApproval)) ||
    (isDelivery && PROTECTED_ACTIONS.has(word(action) ?? '')) ||
    environments.some((name) => !safe.includes(name)) ||
    [action, capability.name, ...environments].some((name) =>
      PRODUCTION_NAMES.includes(word(name) ?? ''),
    )
  );
}

function environmentsOf({ workspace, security }: Fields): string[] {
  return [fields(workspace).environment, fields(security).deploymentTarget]
    .map((name) => (name == null ? '' : (word(name) ?? JSON.stringify(name))))
    .filter((name) => name !== '' && name !== 'none');
}
