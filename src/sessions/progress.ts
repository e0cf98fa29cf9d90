import * as v from 'valibot';
import { SESSION_STATES, type SessionState } from '../model/session.ts';
import { endsSession, endsTurn, type SessionEvent, textOf } from './event.ts';

/** The daemon's own threshold. No event says that a session has gone idle. */
export const IDLE_AFTER_MS = 10 * 60_000;

/** What a session's events add up to. Recordings store it. */
export const progressSchema = v.object({
  seq: v.number(),
  at: v.number(),
  state: v.picklist(SESSION_STATES),
  doing: v.nullable(v.string()),
  folder: v.nullable(v.string()),
  toolCalls: v.number(),
  subagents: v.number(),
});

export type Progress = v.InferOutput<typeof progressSchema>;

export function progressAfter(before: Progress | null, event: SessionEvent, at: number): Progress {
  const started = Number(event.type === 'subagent.started');
  const stopped = Number(event.type === 'subagent.stopped');
  const isNewCall = event.type === 'tool.requested' && textOf(event, 'replaces') === null;

  // A gap may come days later, and is no sign of life.
  const last = event.type === 'session.gap' ? (before ?? { at, state: 'idle' as const }) : null;

  return {
    seq: event.seq,
    at: last?.at ?? at,
    state: last?.state ?? stateAfter(event),
    doing: textOf(event, 'summary'),
    folder: textOf(event, 'cwd') ?? before?.folder ?? null,
    toolCalls: (before?.toolCalls ?? 0) + Number(isNewCall),
    // A subagent's stop can come with no start.
    subagents: Math.max(0, (before?.subagents ?? 0) + started - stopped),
  };
}

/** A quiet session is idle, and never offline: it sends nothing while it waits for a prompt. */
export function stateAt(
  last: SessionState,
  lastSeenAt: number,
  now: number,
): { state: SessionState; recheckAt?: number } {
  const idleAt = lastSeenAt + IDLE_AFTER_MS;

  if (last !== 'active' && last !== 'waiting') return { state: last };
  return now < idleAt ? { state: last, recheckAt: idleAt } : { state: 'idle' };
}

function stateAfter(event: SessionEvent): SessionState {
  if (endsSession(event)) return 'ended';
  return endsTurn(event) || event.type === 'session.notification' ? 'waiting' : 'active';
}
