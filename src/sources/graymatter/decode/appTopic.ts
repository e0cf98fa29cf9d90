import { type Fields, fields, unpacked } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import { answersCommand, readReply } from './commands.ts';
import { type Envelope, identifier, type Outer, readInstance, shortText } from './envelope.ts';
import { required } from './refusal.ts';

const PRESENCE_TOPICS = new Map([
  ['presence:join', 'presence.registered'],
  ['presence:here', 'presence.heartbeat'],
  ['presence:announce', 'presence.heartbeat'],
  ['capabilities', 'presence.heartbeat'],
  ['presence:leave', 'presence.left'],
  ['presence:rollcall', 'presence.rollcall'],
  ['auth:ack', 'command.ack'],
]);

const NOISE = /^(?:presence:state$|session:resume$|telemetry$|webrtc:)/;

/** The IDE's own topics inside a broadcast. Null for its transport's control messages. */
export function readAppTopic(message: Fields, topic: string, outer: Outer): Envelope | null {
  if (NOISE.test(topic)) return null;

  const data = unpacked(message.payload);
  const payload = fields(data);

  if (topic === 'ack' || topic === 'nack') {
    if (!answersCommand(payload)) return null;

    const reply = readReply({ senderId: message.senderId, ...payload }, topic, outer);
    return { ...reply, shape: 'app-topic' };
  }

  const presenceType = PRESENCE_TOPICS.get(topic);

  // Peers report each other, so the sender need not be the one who came or went, or be named.
  const subject = presenceType && readInstance(payload.id);

  const envelope: Envelope = {
    shape: 'app-topic',
    id: identifier(message.messageId) ?? outer.id,
    type: 'audit.broadcast',
    at: readTime(payload.timestamp) ?? outer.at,
    source: subject || required('senderId', message.senderId, readInstance),
    action: shortText(topic),
    data,
    message,
  };

  if (presenceType !== undefined) {
    return { ...envelope, type: presenceType, thread: `presence-${envelope.source.key}` };
  }

  if (topic === 'git-event') {
    return { ...envelope, type: 'git.commit', data: payload.details ?? data };
  }

  if (topic === 'team-progress' && payload.topic === 'task-completed') {
    const task = fields(payload.payload);

    return {
      ...envelope,
      type: 'task.completed',
      thread: identifier(task.taskId),
      data: { ...fields(task.results), projectId: payload.projectId },
    };
  }

  return envelope;
}
