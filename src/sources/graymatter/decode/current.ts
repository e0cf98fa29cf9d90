import { type Fields, isFields } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import { type Envelope, identifier, readParty, readType, shortText } from './envelope.ts';
import { isAbsent, required, Unreadable } from './refusal.ts';

export const PROTOCOL = 'graymatter.swarm';
export const VERSION = '0.1';
export const CURRENT_SHAPE = 'v0.1';

const REQUIRED_FIELDS = [
  'protocol',
  'version',
  'eventId',
  'type',
  'timestamp',
  'source',
  'payload',
  'correlationId',
];

/** The v0.1 envelope. Unknown verbs, streams and fields are accepted. */
export function readCurrent(message: Fields): Envelope {
  const missing = REQUIRED_FIELDS.find((field) => isAbsent(message[field]));
  if (missing !== undefined) throw new Unreadable('missing-field', missing);

  if (message.protocol !== PROTOCOL) throw new Unreadable('bad-field', 'protocol');
  if (message.version !== VERSION) throw new Unreadable('bad-field', 'version');

  const id = required('eventId', message.eventId, identifier);
  const type = required('type', message.type, readType);
  const at = required('timestamp', message.timestamp, readTime);
  const source = required('source', message.source, readParty);

  const { payload } = message;
  if (!isFields(payload)) throw new Unreadable('bad-field', 'payload');

  return {
    shape: CURRENT_SHAPE,
    id,
    type,
    at,
    source,
    target: readParty(message.target),
    thread: required('correlationId', message.correlationId, identifier),
    parent: identifier(message.parentEventId),
    action: shortText(payload.action),
    data: payload.data,
    metadata: payload.metadata,
    message,
  };
}
