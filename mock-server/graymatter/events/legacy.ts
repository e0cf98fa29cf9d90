import { randomUUID } from 'node:crypto';
import { isoTime } from '../../support/json.ts';

type Fields = Record<string, unknown>;

export interface LegacyFields {
  id?: string;
  /** Default: `event`. */
  type?: 'command' | 'response' | 'broadcast' | 'event' | 'ack' | 'nack';
  /** The instance that it is for. Default: the server. */
  to?: string;
  at?: number;
  ackId?: string;
  data?: Fields;
  metadata?: Fields;
}

/** The envelope from before v0.1, which real clients still send. */
export function legacy(instanceId: string, action: string, fields: LegacyFields = {}): Fields {
  const { id = randomUUID(), type = 'event', to, at = Date.now(), ackId } = fields;

  return {
    id,
    type,
    from: { instanceId, type: 'agent' },
    to: to ? { instanceId: to, type: 'agent' } : { instanceId: 'api-0', type: 'server' },
    timestamp: isoTime(at),
    payload: { action, data: fields.data ?? {}, metadata: fields.metadata },
    ttl: 120_000,
    priority: 'normal',
    ackId,
  };
}

/** The outermost wrapper, which carries its content as JSON text. */
export function wrapped(content: unknown, type = 'broadcast', at = Date.now()): Fields {
  return { id: randomUUID(), type, payload: JSON.stringify(content), time: isoTime(at) };
}

/** A legacy message in both wrappers, as the agent bridge sends it. */
export function bridged(instanceId: string, action: string, fields: LegacyFields = {}): Fields {
  const { at = Date.now() } = fields;
  const appTopic = {
    topic: 'swarm',
    payload: legacy(instanceId, action, fields),
    senderId: instanceId,
    messageId: randomUUID(),
    sequence: 1,
    timestamp: at,
  };

  return wrapped(appTopic, 'broadcast', at);
}

/** A command as the server hands it to an agent. */
export function delivery(
  targetInstanceId: string,
  command: Fields,
  commandId: string = randomUUID(),
): Fields {
  const trace = { traceId: `trace-${commandId}` };
  return wrapped({ commandId, targetInstanceId, trace, command }, 'agent');
}

/** An agent's flat answer to a delivery. A failure is a NACK, and a completion an ACK. */
export function reply(
  instanceId: string,
  commandId: string,
  status: string,
  fields: { reason?: string; result?: Fields } = {},
): Fields {
  return {
    type: status === 'rejected' || status === 'failed' ? 'NACK' : 'ACK',
    ackId: commandId,
    commandId,
    workerId: instanceId,
    instanceId,
    status,
    trace: { traceId: `trace-${commandId}` },
    ...fields,
  };
}

/** The reply of an agent that has stopped until someone approves on the server. */
export function waitingForApproval(instanceId: string, commandId: string): Fields {
  const result = { checkpoint: true, executionState: 'WAITING_APPROVAL' };
  return reply(instanceId, commandId, 'progress', { result });
}
