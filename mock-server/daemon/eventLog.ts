import { keepNewest } from '../support/bounded.ts';
import { type Database, timestamp } from './database.ts';
import { applyToSession } from './sessions.ts';
import type { DaemonEvent, Fields } from './wire.ts';

const MAX_INPUT_UNITS = 2_048;
const MAX_RESPONSE_UNITS = 4_096;

export type NewEvent = Pick<DaemonEvent, 'type'> & Partial<Omit<DaemonEvent, 'seq'>>;

function actorOf({ sessionId, payload }: DaemonEvent): DaemonEvent['actor'] {
  const named = payload?.by ?? payload?.owner;
  if (typeof named === 'string') return { kind: 'human', id: named };
  if (sessionId) return { kind: 'agent', id: sessionId, session: sessionId };

  // With nothing to go on, the daemon names the system's user, even for its own work.
  return { kind: 'human', id: 'dev' };
}

export function record(db: Database, fields: NewEvent): DaemonEvent {
  const { type, ts = timestamp(db), projectId = 'p_unknown', sessionId = null, raw } = fields;
  const payload = fields.payload ?? null;

  db.seq += 1;
  const event: DaemonEvent = { seq: db.seq, ts, type, projectId, sessionId, payload, raw };
  if (db.isNewest) event.actor = fields.actor ?? actorOf(event);

  db.events.push(event);
  keepNewest(db.events, db.maxEvents);
  applyToSession(db, event);
  db.onEvent(event);
  return event;
}

/** An event without the bulky parts, which only `full=1` and the detail route carry. */
export function slim({ raw: _raw, ...event }: DaemonEvent): DaemonEvent {
  if (!event.payload) return event;

  const { prompt: _prompt, toolInput: _input, toolResponse: _response, ...payload } = event.payload;
  return { ...event, payload };
}

/** `bytes` counts UTF-16 units, and `preview` is cut wherever the limit falls. */
function clip(value: unknown, limit: number): unknown {
  const text = JSON.stringify(value) ?? '';
  if (text.length <= limit) return value;
  return { truncated: true, bytes: text.length, preview: text.slice(0, limit) };
}

export function clippedInput(input: Fields): unknown {
  return clip(input, MAX_INPUT_UNITS);
}

export function clippedResponse(response: unknown): unknown {
  return clip(response, MAX_RESPONSE_UNITS);
}

/** Deletes old events as the daily clean-up does. Incidents are spared, which leaves holes. */
export function prune(db: Database, throughSeq: number): void {
  db.events = db.events.filter(({ seq, type }) => seq > throughSeq || type === 'incident.opened');
}
