import { type Fields, fields, unpacked, word } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import {
  type Envelope,
  identifier,
  type Outer,
  readParty,
  readType,
  shortText,
} from './envelope.ts';
import { required } from './refusal.ts';

const TYPES = new Map([
  ['command', 'command.requested'],
  ['ack', 'command.ack'],
  ['nack', 'command.nack'],
  ['response', 'command.completed'],
  ['broadcast', 'audit.broadcast'],
]);

const PRESENCE_ACTIONS = new Map([
  ['register', 'presence.registered'],
  ['heartbeat', 'presence.heartbeat'],
  ['unregister', 'presence.left'],
]);

/** The envelope before v0.1, as clients write it and as the server generates it. */
export function readLegacy(message: Fields, outer: Outer): Envelope {
  const payload = fields(message.payload);
  const id = required('id', message.id, identifier);
  const action = required('payload.action', payload.action, shortText);
  const metadata = unpacked(payload.metadata);
  const parent = identifier(message.ackId);

  return {
    shape: 'legacy',
    id,
    type:
      TYPES.get(word(message.type) ?? '') ??
      PRESENCE_ACTIONS.get(action.toLowerCase()) ??
      readType(action) ??
      'audit.notice',
    at: readTime(message.timestamp) ?? outer.at,
    source: required('from', message.from ?? message.fromSwarm, readParty),
    target: readParty(message.to ?? message.toSwarm),
    thread: identifier(fields(metadata).correlationId) ?? parent,
    parent,
    action,
    data: unpacked(payload.data),
    metadata,
    message,
  };
}
