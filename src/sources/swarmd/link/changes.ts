import { type Input, refOf, revisionOf } from '../inputs.ts';
import type { DaemonReducer } from '../reduce/reducer.ts';
import type { ListedTask } from '../rest/state.ts';
import type { Snapshot } from './snapshot.ts';

// A poll is compared with what the reducer holds, so a quiet daemon adds little to the journal.

/** Rows come out of one schema, so equal rows have their fields in the same order. */
function differs(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) !== JSON.stringify(other);
}

export function stateChanges(reducer: DaemonReducer, snapshot: Snapshot): Input[] {
  const projects = snapshot.projects.filter((row) => differs(row, reducer.projects.get(row.id)));
  const sessions = snapshot.sessions.filter((row) => differs(row, reducer.sessions.listed(row.id)));
  const claims = snapshot.claims.filter((row) =>
    differs(row, reducer.tasks.claim(row.projectId, row.task)),
  );

  if (projects.length + sessions.length + claims.length === 0) return [];
  return [{ kind: 'poll', seq: snapshot.seq, projects, sessions, claims }];
}

/** `running` holds the runs that were known before the snapshot was asked for. */
export function runChanges(running: string[], { seq, runSessionIds }: Snapshot): Input[] {
  const endedRuns = running.filter((id) => !runSessionIds.includes(id));
  if (endedRuns.length === 0) return [];

  return [{ kind: 'poll', seq, projects: [], sessions: [], claims: [], endedRuns }];
}

/** Every current row, changed or not, in case retention drops the poll that first brought it. */
export function allRows(reducer: DaemonReducer, snapshot: Snapshot): Input[] {
  const { seq, projects, claims } = snapshot;
  const sessions = snapshot.sessions.filter(({ state }) => state !== 'ended');

  const taskLists = reducer.tasks.listedProjectIds().map((projectId): Input => {
    return {
      kind: 'tasks',
      projectId,
      changed: [...reducer.tasks.list(projectId).values()],
      gone: [],
    };
  });

  return [{ kind: 'poll', seq, projects, sessions, claims }, ...taskLists];
}

/** Call it once the state's changes are in, so that each ask can name its session. */
export function askChanges(reducer: DaemonReducer, { asks, partial, seq }: Snapshot): Input[] {
  const inputs: Input[] = [];

  for (const { projectId, askedBy, unmasked: _unmasked, ...ask } of asks) {
    const held = reducer.asks.get(refOf(ask));
    const before = held?.listed && revisionOf(held.listed) === revisionOf(ask) ? held.listed : null;
    const same = before !== null && !differs(before.review, ask.review);
    if (same && !held?.restored && !held?.unlisted) continue;

    const origin = before?.origin ?? reducer.originOf(ask.sessionId, projectId);
    const name = ask.sessionId === null && askedBy ? askedBy : origin.name;

    inputs.push({ kind: 'listed', ask: { ...ask, origin: { ...origin, name } } });
  }

  const listedRefs = new Set(asks.map(refOf));

  for (const { ref, listed } of reducer.asks.open()) {
    const mayBeHidden = listed !== null && partial.has(listed.via);
    if (!listedRefs.has(ref) && !mayBeHidden) inputs.push({ kind: 'unlisted', ref, seq });
  }

  return inputs;
}

export function taskChanges(
  reducer: DaemonReducer,
  projectId: string,
  tasks: ListedTask[],
): Input[] {
  const held = reducer.tasks.list(projectId);
  // A task list is a file that people write, and may name a task twice.
  const listed = new Map(tasks.map((task) => [task.id, task]));

  const changed = [...listed.values()].filter((task) => differs(task, held.get(task.id)));
  const gone = [...held.keys()].filter((id) => !listed.has(id));

  return changed.length + gone.length === 0 ? [] : [{ kind: 'tasks', projectId, changed, gone }];
}
