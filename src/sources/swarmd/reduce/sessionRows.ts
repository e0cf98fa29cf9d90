import * as v from 'valibot';
import { keyOf } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import type { Session } from '../../../model/session.ts';
import { type Progress, stateAt } from '../../../sessions/progress.ts';
import type { ListedSession } from '../rest/state.ts';
import type { Projects } from './projects.ts';

export interface SessionRecord {
  id: string;
  projectId: string;
  firstSeenAt: number;
  /** Set once the stream has shown it to be a run. */
  runTask: string | null;
  /** As the daemon listed it when its newest event was `seq`. */
  listed: { session: ListedSession; seq: number } | null;
  heard: Progress | null;
  pulse: number[];
}

export function isRun({ runTask, listed }: SessionRecord): boolean {
  return runTask !== null || listed?.session.kind === 'spawned';
}

export function titleOf(record: SessionRecord, projects: Projects): string {
  const title = record.listed?.session.title;
  if (title) return title;
  if (record.runTask) return `run: ${record.runTask}`;

  return `${projects.nameOf(record.projectId) ?? 'Session'} ${record.id.slice(0, 8)}`;
}

export function sessionRow(
  record: SessionRecord,
  projects: Projects,
  now: number,
): Projected<Session> {
  const { heard } = record;
  const listed = record.listed?.session;

  // Events that the list already counted are not applied over it, whichever arrived first.
  const newer = heard && heard.seq > (record.listed?.seq ?? -1) ? heard : null;
  const lastState = newer?.state ?? listed?.state ?? 'idle';
  const lastSeenAt = Math.max(listed?.lastSeenAt ?? 0, heard?.at ?? 0);
  const { state, recheckAt } = stateAt(lastState, lastSeenAt, now);
  const projectId = listed?.projectId ?? record.projectId;

  const row: Session = {
    key: keyOf('swarmd', record.id),
    id: record.id,
    source: 'swarmd',
    title: titleOf(record, projects),
    state,
    projectId,
    project: projects.nameOf(projectId),
    isRun: isRun(record),
    takesMessages: takesMessages(record.id, listed?.agent ?? 'claude-code'),
    agent: listed?.agent ?? null,
    model: listed?.model ?? null,
    branch: listed?.branch ?? null,
    folder: listed?.cwd ?? heard?.folder ?? null,
    startedAt: listed?.startedAt ?? record.firstSeenAt,
    lastSeenAt,
    doing: newer?.doing ?? listed?.last ?? null,
    // The stream may have been joined part way, so its count is only ever a lower bound.
    toolCalls: Math.max(listed?.toolCalls ?? 0, heard?.toolCalls ?? 0),
    subagentsRunning: (newer ?? listed)?.subagents ?? 0,
    ...usageOf(listed),
    stuck: listed?.stuck ?? null,
    revision: heard?.seq ?? 0,
  };

  return { row, recheckAt };
}

/** The daemon passes a message on through these agents' hooks, and reads any other id as a task. */
function takesMessages(sessionId: string, agent: string): boolean {
  return (
    (agent === 'claude-code' || agent === 'codex') && v.is(v.pipe(v.string(), v.uuid()), sessionId)
  );
}

/** Until it has read a turn from the transcript, the daemon reports zero for what it does not know. */
function usageOf(listed: ListedSession | undefined): Pick<Session, 'tokens' | 'costUsd'> {
  const { tokens = null, costUsd = null } = listed ?? {};
  const measured = Boolean(costUsd) || Object.values(tokens ?? {}).some((count) => count > 0);

  return measured ? { tokens, costUsd } : { tokens: null, costUsd: null };
}
