import { keepNewest } from '../support/bounded.ts';
import { type Database, type SessionRow, timestamp } from './database.ts';
import { totalCost } from './spend.ts';
import { type DaemonEvent, type Tokens, WireSession } from './wire.ts';

const MAX_SESSIONS = 200;
const IDLE_AFTER_MS = 600_000;
const SPARK_TURNS = 24;

/** Events that may name a session without creating or touching it. */
const LEDGER_EVENT =
  /^(claim|resource|process|gate|handoff|incident|run|question|dispatch|worktree|pr)\./;

export function sessionRow(
  db: Database,
  id: string,
  fields: Partial<WireSession> = {},
): SessionRow {
  const row = db.sessions.get(id) ?? { session: new WireSession(id, timestamp(db)), turns: [] };
  Object.assign(row.session, fields);

  // Setting it anew keeps the map in the order of last use, so the longest unused goes first.
  db.sessions.delete(id);
  db.sessions.set(id, row);
  keepNewest(db.sessions, MAX_SESSIONS);
  return row;
}

function stateAfter({ type, payload }: DaemonEvent): WireSession['state'] {
  if (type === 'session.ended') return 'ended';
  return payload?.hook === 'Stop' || type === 'session.notification' ? 'waiting' : 'active';
}

export function applyToSession(db: Database, event: DaemonEvent): void {
  const { sessionId, projectId, type, payload, ts } = event;
  if (sessionId === null || LEDGER_EVENT.test(type)) return;

  const { session } = sessionRow(db, sessionId, {
    projectId,
    lastSeenAt: ts,
    last: String(payload?.summary ?? type),
    lastType: type,
    state: stateAfter(event),
  });

  if (type === 'session.ended') session.endedAt = ts;
  if (type === 'subagent.started') session.subagents += 1;
  if (type === 'subagent.stopped') session.subagents = Math.max(0, session.subagents - 1);

  if (type === 'tool.requested') {
    const tool = String(payload?.tool);
    session.toolCalls += 1;
    session.toolCounts[tool] = (session.toolCounts[tool] ?? 0) + 1;
  }
}

export function tokensOf({ turns }: SessionRow): Tokens {
  const sum = (kind: keyof Tokens): number => turns.reduce((total, turn) => total + turn[kind], 0);

  return {
    input: sum('input'),
    output: sum('output'),
    cacheWrite: sum('cacheWrite'),
    cacheRead: sum('cacheRead'),
    thinking: sum('thinking'),
  };
}

export function costOf({ turns }: SessionRow): number | null {
  return totalCost(turns.map((turn) => turn.costUsd));
}

function describe(db: Database, row: SessionRow): object {
  const { stuck = null, ...session } = row.session;
  const mainTurns = row.turns.filter((turn) => !turn.sidechain);
  const isIdle = db.now() - Date.parse(session.lastSeenAt) > IDLE_AFTER_MS;

  return {
    ...session,
    ...(db.isNewest && { stuck }),
    model: mainTurns.at(-1)?.model ?? null,
    models: new Set(mainTurns.map((turn) => turn.model)).size,
    state: isIdle && session.state !== 'ended' ? 'idle' : session.state,
    turns: row.turns.length,
    tokens: tokensOf(row),
    costUsd: costOf(row),
    spark: mainTurns.slice(-SPARK_TURNS).map((turn) => [turn.output, turn.costUsd]),
  };
}

/** Most recently seen first. */
export function listSessions(db: Database): object[] {
  return [...db.sessions.values()]
    .sort((a, b) => b.session.lastSeenAt.localeCompare(a.session.lastSeenAt))
    .map((row) => describe(db, row));
}
