import { type Fields, fields, word } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import { type Envelope, identifier, type Outer, readInstance, shortText } from './envelope.ts';
import { required } from './refusal.ts';

/** Workflow telemetry. Its statuses describe single modules, so it never opens a task. */
export function readWorkflow(message: Fields, outer: Outer): Envelope {
  const workflowId = required('workflowId', message.workflowId, identifier);
  const log = fields(message.eventLog);
  const status = shortText(message.status ?? log.status ?? message.state);

  return {
    shape: 'workflow',
    id: identifier(log.id),
    type: 'audit.notice',
    at: readTime(message.timestamp) ?? readTime(log.createdDate) ?? outer.at,
    source: { key: workflowId, type: 'workflow' },
    thread: workflowId,
    action: shortText(message.type),
    data: { state: status, message: log.eventDetails },
    message,
    flags: word(status) === 'error' ? ['failed'] : [],
  };
}

/** The IDE's service messages. Null for its pings. */
export function readService(message: Fields, action: string, outer: Outer): Envelope | null {
  if (action === 'ping' || action === 'pong') return null;

  const source = required('instanceId', message.instanceId, readInstance);
  const registers = action === 'register';

  return {
    shape: 'service',
    id: outer.id,
    type: registers ? 'presence.registered' : 'audit.notice',
    at: readTime(message.timestamp) ?? outer.at,
    source,
    thread: registers ? `presence-${source.key}` : undefined,
    action: shortText(action),
    data: message,
    message,
  };
}

/** Plain text in a wrapper. */
export function readChat(said: unknown, wrapper: Fields, outer: Outer): Envelope {
  return {
    shape: 'chat',
    id: outer.id,
    type: 'audit.broadcast',
    at: outer.at,
    source: { key: userNameOf(wrapper) ?? 'unknown', type: 'human' },
    action: 'chat',
    data: { text: said },
    message: wrapper,
  };
}

export function userNameOf(wrapper: Fields): string | undefined {
  const user = fields(wrapper.user);
  return identifier(user.username) ?? identifier(user.id);
}
