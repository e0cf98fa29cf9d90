import type { Database, SessionRow } from '../database.ts';
import { costOf, tokensOf } from '../sessions.ts';
import type { WireClaim } from '../wire.ts';
import { listClaims } from './claims.ts';

function taskSpend({ task, owner, state, worktree }: WireClaim, rows: SessionRow[]): object[] {
  const inWorktree = rows.filter((row) => row.session.cwd === worktree);
  const turns = inWorktree.flatMap((row) => row.turns);
  if (turns.length === 0) return [];

  const cost = turns.reduce((total, turn) => total + (turn.costUsd ?? 0), 0);
  const output = turns.reduce((total, turn) => total + turn.output, 0);
  const sessions = inWorktree.length;
  return [{ task, owner, state, worktree, cost, output, turns: turns.length, sessions }];
}

function contextUse(row: SessionRow): object {
  const { id, title, projectId } = row.session;
  const { cacheRead, cacheWrite, input: fresh } = tokensOf(row);
  const input = fresh + cacheWrite + cacheRead;
  const turns = row.turns.length;

  return {
    id,
    title,
    projectId,
    cacheRead,
    input,
    cost: costOf(row),
    turns,
    reuse: cacheRead / input,
  };
}

/** What each task cost, going by the sessions that worked in its worktree. */
export function attribution(db: Database, projectId: string): object {
  const rows = [...db.sessions.values()].filter((row) => row.session.projectId === projectId);

  return {
    byTask: listClaims(db).flatMap((claim) => taskSpend(claim, rows)),
    contextBudget: rows.filter((row) => row.turns.length > 0).map(contextUse),
  };
}
