import { type Fields, fields, isFields, unpacked, word } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import {
  type Envelope,
  identifier,
  type Outer,
  readInstance,
  readParty,
  SERVER,
  shortText,
} from './envelope.ts';
import { required } from './refusal.ts';

/** The server handing a command to one instance. */
export function readDelivery(delivery: Fields, outer: Outer): Envelope {
  const command = fields(isFields(delivery.command) ? delivery.command : delivery.message);
  const payload = fields(command.payload);

  return {
    shape: 'delivery',
    id: required('commandId', delivery.commandId, identifier),
    type: 'command.requested',
    at: readTime(command.timestamp) ?? readTime(delivery.timestamp) ?? outer.at,
    source: readParty(command.from ?? command.fromSwarm) ?? SERVER,
    target: readInstance(delivery.targetInstanceId),
    action: shortText(command.action ?? payload.action),
    data: unpacked(payload.data) ?? command,
    metadata: unpacked(payload.metadata),
    message: command,
  };
}

/** A reply says ACK or NACK, but its status tells what happened: even completion is an ACK. */
const REPLY_TYPES = new Map([
  ['blocked', 'task.blocked'],
  ['started', 'task.started'],
  ['progress', 'task.progress'],
  ['completed', 'command.completed'],
  ['succeeded', 'command.completed'],
  ['failed', 'task.failed'],
  ['outcome_uncertain', 'task.failed'],
  ['cancelled', 'task.canceled'],
  ['canceled', 'task.canceled'],
]);

export function answersCommand(reply: Fields): boolean {
  return identifier(reply.commandId ?? reply.ackId) !== undefined;
}

export function readReply(reply: Fields, verb: 'ack' | 'nack', outer: Outer): Envelope {
  const parent = required('commandId', reply.commandId ?? reply.ackId, identifier);
  const result = fields(reply.result);
  const status = word(shortText(reply.status)) ?? verb;
  const sequence = identifier(result.sequence);
  const waiting = word(result.executionState) === 'waiting_approval';

  return {
    shape: 'reply',
    // A reply that is sent again has a new wrapper, so the wrapper's id would not reveal it.
    id: sequence === undefined ? `${parent}:${status}` : `${parent}:${status}:${sequence}`,
    type: waiting ? 'task.blocked' : (REPLY_TYPES.get(status) ?? `command.${verb}`),
    at: readTime(reply.timestamp) ?? outer.at,
    source: readInstance(reply.instanceId ?? reply.workerId ?? reply.senderId) ?? SERVER,
    thread: identifier(reply.taskId) ?? parent,
    parent,
    data: {
      reason: reply.reason ?? reply.error ?? replyNoteOf(status, waiting),
      text: result.text ?? fields(result.artifact).terminalText,
      proof: result.evidenceRefs ?? result.grayMatterReceiptRef,
    },
    message: reply,
    flags: waiting ? ['awaits-approval'] : [],
  };
}

function replyNoteOf(status: string, waiting: boolean): string | undefined {
  if (waiting) return 'It is waiting for an approval on the server.';
  if (status === 'outcome_uncertain') return 'The outcome is uncertain: it may have run.';

  return status === 'pilot_received'
    ? 'This agent only takes receipt. It will not run.'
    : undefined;
}

const REMOTE_TYPES = new Map([
  ['task-assignment', 'task.assigned'],
  ['task-cancel', 'task.canceled'],
]);

/** One IDE instance, or the server, instructing another. */
export function readRemoteCommand(message: Fields, outer: Outer): Envelope {
  const data = unpacked(message.payload ?? message.data);

  return {
    shape: 'remote-command',
    id: required('id', message.id, identifier),
    type: REMOTE_TYPES.get(word(message.type) ?? '') ?? 'command.requested',
    at: readTime(message.timestamp) ?? outer.at,
    source: required('sourceInstanceId', message.sourceInstanceId, readInstance),
    target: readInstance(message.targetInstanceId),
    thread: identifier(fields(data).taskId),
    action: shortText(fields(data).cmd ?? message.type),
    data,
    message,
  };
}
