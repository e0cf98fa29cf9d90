import * as v from 'valibot';
import { SESSION_STATES } from '../../../model/session.ts';
import {
  count,
  flag,
  numberOrNull,
  text,
  textOrNull,
  texts,
  time,
  timeOrNull,
} from '../../../sessions/fields.ts';

export const healthSchema = v.object({ ok: v.literal(true), version: text });

export const projectSchema = v.object({ id: v.string(), name: text, root: text });

const tokensSchema = v.object({
  input: count,
  output: count,
  cacheWrite: count,
  cacheRead: count,
});

export const sessionSchema = v.object({
  id: v.string(),
  projectId: text,
  kind: text,
  agent: textOrNull,
  parentId: textOrNull,
  cwd: textOrNull,
  branch: textOrNull,
  title: textOrNull,
  model: textOrNull,
  startedAt: time,
  lastSeenAt: time,
  last: textOrNull,
  state: v.fallback(v.picklist(SESSION_STATES), 'idle'),
  toolCalls: count,
  subagents: count,
  tokens: v.fallback(v.nullable(tokensSchema), null),
  costUsd: numberOrNull,
  stuck: textOrNull,
});

export const claimSchema = v.object({
  projectId: v.string(),
  task: v.string(),
  owner: text,
  worktree: text,
  branch: text,
  acquiredAt: timeOrNull,
  expiresAt: timeOrNull,
  releasedAt: timeOrNull,
  /** "held", "expired", "orphaned", "released" or "reaped". */
  state: text,
});

export const taskSchema = v.object({
  id: v.string(),
  title: text,
  depends: texts,
  /** "todo", "active" or "done". Later releases add more. */
  status: text,
  statusText: text,
  milestone: textOrNull,
  claimedBy: textOrNull,
  ready: flag,
  gates: v.fallback(
    v.array(
      v.object({ gate: text, verdict: v.fallback(v.nullable(v.picklist(['pass', 'fail'])), null) }),
    ),
    [],
  ),
});

export const taskListSchema = v.object({
  tasks: v.array(taskSchema),
  error: textOrNull,
  loading: flag,
});

export type Project = v.InferOutput<typeof projectSchema>;
export type ListedSession = v.InferOutput<typeof sessionSchema>;
export type TaskClaim = v.InferOutput<typeof claimSchema>;
export type ListedTask = v.InferOutput<typeof taskSchema>;

/** A lease runs out with no event, and before the daemon's next sweep. */
export function claimState(claim: TaskClaim, now: number): string {
  const lapsed = claim.state === 'held' && claim.expiresAt !== null && claim.expiresAt <= now;
  return lapsed ? 'expired' : claim.state;
}

/** Whether the claim still has its worktree. Renewing any other would bring it back to life. */
export function isStanding(claim: TaskClaim): boolean {
  return claim.state === 'held' || claim.state === 'expired' || claim.state === 'orphaned';
}
