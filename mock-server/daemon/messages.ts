import { keepNewest } from '../support/bounded.ts';
import { type Database, nextSerial, timestamp } from './database.ts';
import { notOk } from './errors.ts';
import { record } from './eventLog.ts';
import type { Message } from './wire.ts';

const MAX_MESSAGES = 200;
const MAX_EVENT_TEXT = 400;

/** `to` is a session's id, a task, or `lead`. */
export function sendMessage(
  db: Database,
  { projectId, to, text, from }: { projectId: string; to: string; text: string; from?: string },
): Message {
  if (!db.projects.has(projectId)) throw notOk(400, 'unknown project');

  const sessionId = db.sessions.has(to) ? to : null;
  const task = sessionId === null && to !== 'lead' ? to : null;
  const otherKind = task === null ? 'lead' : 'task';

  const message: Message = {
    id: nextSerial(db),
    projectId,
    task,
    sessionId,
    toKind: sessionId === null ? otherKind : 'session',
    from: from ?? null,
    fromSession: null,
    text,
    createdAt: timestamp(db),
    deliveredAt: null,
  };
  db.messages.push(message);
  keepNewest(db.messages, MAX_MESSAGES);

  const payload = {
    id: message.id,
    to,
    task,
    recipient: sessionId,
    text: text.slice(0, MAX_EVENT_TEXT),
    summary: `message to ${to}`,
  };
  record(db, { type: 'message.sent', projectId, payload });
  return message;
}
