import { randomUUID } from 'node:crypto';
import { isoTime } from '../../support/json.ts';
import { type Account, RELEASE_OWNER } from '../accounts.ts';

type Fields = Record<string, unknown>;

export interface Party {
  agentId?: string;
  agentRecordId?: string;
  agentType?: string;
  instanceId?: string;
  principalId?: string;
  displayName?: string;
  capabilities?: string[];
}

/** The v0.1 envelope. */
export interface SwarmEvent {
  protocol: 'graymatter.swarm';
  version: '0.1';
  eventId: string;
  type: string;
  timestamp: string;
  source: Party;
  correlationId: string;
  payload: { action: string; data: Fields; metadata?: Fields };
  target?: Party;
  parentEventId?: string;
  workspace?: { repo?: string; branch?: string; environment?: string; workflowId?: string };
  requiresAck?: boolean;
  ttlMs?: number;
  priority?: string;
  capability?: Fields;
  durability?: Fields;
  security?: Fields;
}

/** Any field of the envelope, with the payload's three spread out for short. */
export interface EventFields extends Partial<Omit<SwarmEvent, 'payload'>> {
  /** The event's time, in epoch milliseconds. Default: now. */
  at?: number;
  action?: string;
  data?: Fields;
  metadata?: Fields;
}

/** An agent whose instance id, and so whose key in the console, is `<agentId>-01`. */
export function agent(agentId: string, fields: Party = {}): Party {
  return { agentId, agentType: 'openclaw', instanceId: `${agentId}-01`, ...fields };
}

export function person({ id, username }: Account = RELEASE_OWNER): Party {
  return { agentId: username, agentType: 'human', principalId: id, displayName: username };
}

/** `type` leaves out the leading `swarm.`, as in `event('git.merged', agent('codex'))`. */
export function event(type: string, source: Party, fields: EventFields = {}): SwarmEvent {
  const { at = Date.now(), action, data = {}, metadata, ...envelope } = fields;

  return {
    protocol: 'graymatter.swarm',
    version: '0.1',
    eventId: randomUUID(),
    type: `swarm.${type}`,
    timestamp: isoTime(at),
    source,
    correlationId: `thread-${randomUUID().slice(0, 8)}`,
    payload: { action: action ?? type.replace(/.*\./, ''), data, metadata },
    ...envelope,
  };
}

/** An event in `earlier`'s thread that answers it. It comes from `earlier`'s target by default. */
export function followUp(earlier: SwarmEvent, type: string, fields: EventFields = {}): SwarmEvent {
  return event(type, earlier.target ?? earlier.source, {
    correlationId: earlier.correlationId,
    parentEventId: earlier.eventId,
    ...fields,
  });
}

function presence(verb: string, source: Party, fields: EventFields): SwarmEvent {
  const { agentRecordId, capabilities } = source;

  return event(`presence.${verb}`, source, {
    correlationId: `presence-${source.instanceId ?? source.agentId}`,
    ...fields,
    data: {
      agentRecordId,
      capabilities,
      status: verb === 'left' ? 'offline' : 'online',
      ...fields.data,
    },
  });
}

export function registered(source: Party, fields: EventFields = {}): SwarmEvent {
  return presence('registered', source, fields);
}

export function heartbeat(source: Party, fields: EventFields = {}): SwarmEvent {
  return presence('heartbeat', source, fields);
}

export function left(source: Party, fields: EventFields = {}): SwarmEvent {
  return presence('left', source, fields);
}
