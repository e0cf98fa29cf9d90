import { randomUUID } from 'node:crypto';
import { type Answer, type Database, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { SessionScript } from '../sessionScript.ts';
import type { Permission } from '../wire.ts';
import { type Ask, askedCall, awaitAnswer, type CallFields, requireNewest, settle } from './ask.ts';

const WATCHED_FOR_MS = 12_000;
const DEFAULT_WAIT_MS = 30_000;

export interface InteractiveFields extends CallFields {
  /** How long the terminal's own dialog is held back. Default: 30 s. */
  waitMs?: number;
  /** Hold the ask even if no client has polled with `watching=1`. */
  assumeWatched?: boolean;
}

export interface InteractiveAsk extends Ask {
  answerElsewhere(allow: boolean): void;
  /** Its time runs out now, and the terminal takes over. */
  withdraw(): void;
}

export function isWatched(db: Database): boolean {
  return db.now() - db.watchedAt <= WATCHED_FOR_MS;
}

export function askInteractive(
  db: Database,
  script: SessionScript,
  fields: InteractiveFields,
): InteractiveAsk {
  requireNewest(db, 'interactive permissions');

  const asked = askedCall(fields);
  const { tool, reason } = asked;
  const { id: sessionId, projectId, cwd } = script.session;
  const display = asked.display.split('\n', 1)[0] ?? '';
  const id = randomUUID();
  const call = script.callTool(tool, asked.input);

  db.permissions.set(id, {
    id,
    sessionId,
    projectId,
    ...asked,
    display,
    rule: fields.rule ?? null,
    askedAt: timestamp(db),
    terminalAt: timestamp(db, fields.waitMs ?? DEFAULT_WAIT_MS),
  });

  script.emit('permission.requested', {
    hook: 'PermissionRequest',
    source: 'interactive',
    cwd,
    tool,
    display,
    reason,
    requestId: id,
    summary: `permission: ${tool} — waiting`,
  });

  const answer = awaitAnswer(db, id, ({ result, answers }) => {
    if (result === 'allowed') call.complete(answers && { answers });
  });

  function withdraw(): void {
    if (db.permissions.has(id)) handToTerminal(db, id);
  }

  if (!fields.assumeWatched && !isWatched(db)) withdraw();

  return {
    id,
    sessionId,
    answer,
    withdraw,
    answerElsewhere(allow) {
      answerInteractive(db, { askId: id, result: allow ? 'allowed' : 'denied' });
    },
  };
}

function decisionOf({ result }: Answer): string {
  if (result === 'terminal') return result;
  return result === 'allowed' ? 'allow' : 'deny';
}

export function answerInteractive(db: Database, answer: Answer): void {
  const permission = db.permissions.get(answer.askId);
  if (!permission) throw notOk(404, 'no such pending permission');

  const { id, sessionId, tool, display, reason } = permission;
  db.permissions.delete(id);

  new SessionScript(db, sessionId).emit('permission.resolved', {
    source: 'interactive',
    requestId: id,
    decision: decisionOf(answer),
    by: answer.by ?? 'dashboard',
    tool,
    display,
    reason,
    summary: `permission: ${tool} — ${answer.result}`,
  });

  settle(db, answer);
}

function handToTerminal(db: Database, askId: string): void {
  answerInteractive(db, { askId, result: 'terminal', by: 'terminal' });
}

export function expirePermissions(db: Database): void {
  const isOver = ({ terminalAt }: Permission): boolean => terminalAt <= timestamp(db);
  for (const { id } of [...db.permissions.values()].filter(isOver)) handToTerminal(db, id);
}
