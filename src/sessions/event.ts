import * as v from 'valibot';
import { isFields } from '../protocol/json.ts';
import { sequenceNumber, text, textOrNull } from './fields.ts';

/** Loose, so that the feed can show an event as it came. Anyone may post any type and payload. */
export const eventSchema = v.looseObject({
  seq: sequenceNumber,
  ts: text,
  type: v.string(),
  projectId: text,
  sessionId: textOrNull,
  payload: v.optional(v.unknown()),
});

export type SessionEvent = v.InferOutput<typeof eventSchema>;

export function fieldOf({ payload }: SessionEvent, name: string): unknown {
  return isFields(payload) ? payload[name] : undefined;
}

/** A field of the payload as text, or null if it is absent, empty or a structure. */
export function textOf(event: SessionEvent, name: string): string | null {
  const value = fieldOf(event, name);

  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : null;
}

export function timeOf(event: SessionEvent, otherwise: number): number {
  const at = Date.parse(event.ts);
  return Number.isNaN(at) ? otherwise : at;
}

export function endsTurn(event: SessionEvent): boolean {
  return fieldOf(event, 'hook') === 'Stop';
}

/** A run may exit without a `session.ended`. */
export function endsSession(event: SessionEvent): boolean {
  if (event.type === 'run.result') return fieldOf(event, 'final') === true;
  return event.type === 'session.ended';
}

/** The daemon gives no call id, so its requests and results are paired by what they share. */
export function callSignature(event: SessionEvent): string {
  return (
    textOf(event, 'callId') ??
    JSON.stringify(['agentId', 'tool', 'summary'].map((name) => textOf(event, name)))
  );
}

/** A tool event's summary is the tool's name, then the first line of its main argument. */
export function argumentOf(event: SessionEvent): string {
  const summary = textOf(event, 'summary') ?? '';
  const tool = textOf(event, 'tool') ?? '';

  return (summary.startsWith(tool) ? summary.slice(tool.length) : summary).trim();
}

/** Whether two texts could be one and the same, when either may have been cut short. */
export function mayBeSame(one: string, other: string): boolean {
  return one !== '' && other !== '' && (one.startsWith(other) || other.startsWith(one));
}

export type PermissionChoice = 'allow' | 'deny' | 'terminal';

/** A run's resolution says `allow`; a terminal session's says `decision`. */
export function verdictOf(event: SessionEvent): PermissionChoice | null {
  const allow = fieldOf(event, 'allow');
  if (typeof allow === 'boolean') return allow ? 'allow' : 'deny';

  const decision = fieldOf(event, 'decision');
  return decision === 'allow' || decision === 'deny' || decision === 'terminal' ? decision : null;
}
