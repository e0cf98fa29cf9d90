import { type Board, createTables } from '../../model/board.ts';
import { type Decision, isInPlay } from '../../model/decision.ts';
import type { Arrival } from '../../model/excerpt.ts';
import type { Session } from '../../model/session.ts';
import type { Reducer } from '../../model/source.ts';
import { isFinished, type Task } from '../../model/task.ts';

/* What each source needs in order to tell the state that a span rests on from earlier history. */

/** An event that is dated this long before a span belongs before it, whenever it arrived. */
export const LATE_MS = 30_000;

export interface Moment<State> {
  board: Board;
  reducer: State;
}

export function scratchBoard(): Board {
  return { ...createTables(), activity: { add: () => {} }, evicted: () => {} };
}

export function momentAt<Input, State extends Reducer<Input>>(
  at: number,
  inputs: Arrival<Input>[],
  createReducer: (board: Board) => State,
): Moment<State> {
  const board = scratchBoard();
  const reducer = createReducer(board);

  for (const each of inputs) reducer.apply(each.input, each.at);
  reducer.publish(at);

  return { board, reducer };
}

export function mattersSince(row: Decision, from: number): boolean {
  const acts = [row.ruling, row.revocation, row.outcome, row.alarm, row.alarm?.acknowledged];
  const times = [row.askedAt, row.closedAt, row.delivery?.at, ...acts.map((act) => act?.at)];

  return isInPlay(row) || times.some((at) => (at ?? 0) >= from);
}

/** The decisions that needed someone at a span's start, or that something happened to in it. */
export function currentDecisions(start: Board, end: Board, from: number): Decision[] {
  const changed = end.decisions.all().filter((row) => {
    const before = start.decisions.get(row.key);
    return before?.state !== row.state || mattersSince(row, from);
  });

  return [...start.decisions.all().filter(isInPlay), ...changed];
}

/** The tasks that were unfinished at a span's start, or that changed in it. */
export function currentTasks(start: Board, end: Board): Task[] {
  return start.tasks.all().filter(({ key, status, updatedAt }) => {
    const after = end.tasks.get(key);
    const hasChanged = after && (after.status !== status || after.updatedAt !== updatedAt);

    return !isFinished(status) || hasChanged;
  });
}

/** The sessions that were at work at a span's start, or that were heard from in it. */
export function currentSessions(start: Board, end: Board, from: number): Session[] {
  return [
    ...start.sessions.all().filter(({ state }) => state === 'active' || state === 'waiting'),
    ...end.sessions.all().filter(({ lastSeenAt }) => lastSeenAt >= from - LATE_MS),
  ];
}
