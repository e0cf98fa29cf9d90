import type { Board } from '../../model/board.ts';
import type { Decision } from '../../model/decision.ts';
import type { Arrival, Span } from '../../model/excerpt.ts';
import { keyOf } from '../../model/item.ts';
import { fieldOf, type SessionEvent, timeOf } from '../../sessions/event.ts';
import {
  currentDecisions,
  currentSessions,
  currentTasks,
  LATE_MS,
  type Moment,
  momentAt,
} from '../kit/excerpt.ts';
import { type Input, refOf } from './inputs.ts';
import { askNamedBy } from './reduce/askEvents.ts';
import { DaemonReducer } from './reduce/reducer.ts';
import { taskKey } from './reduce/taskRows.ts';

/**
 * A span starts from the sessions at work, the unfinished tasks, and the requests that go on in it,
 * each with the call that led to it.
 */
export function excerpt(arrivals: Arrival<Input>[], { from, to }: Span): Arrival<Input>[] {
  const inputs = withCatchUpBefore(from, arrivals);
  const earlier = inputs.filter(({ at }) => at < from);
  const within = inputs.filter(({ at }) => at >= from);

  const create = (board: Board): DaemonReducer => new DaemonReducer(board);
  const start = momentAt(from, earlier, create);
  const end = momentAt(to, [...earlier, ...within], create);

  const decisions = currentDecisions(start.board, end.board, from);
  const sessionIds = new Set([
    ...currentSessions(start.board, end.board, from).map(({ id }) => id),
    ...decisions.flatMap((row) => sessionIdOf(row) ?? []),
    ...start.reducer.tasks.runSessionIds(),
  ]);

  // A card names the sessions that delegated to its asker.
  for (const id of sessionIds) {
    const parentId = end.reducer.sessions.listed(id)?.parentId;
    if (parentId) sessionIds.add(parentId);
  }

  // The daemon lists its old sessions too when a page connects, which may be within the span.
  const played = within.map((each) => {
    if (each.input.kind !== 'poll') return each;

    const sessions = each.input.sessions.filter(({ id }) => sessionIds.has(id));
    return { ...each, input: { ...each.input, sessions } };
  });

  const [first] = earlier;
  if (first === undefined) return played;

  // A row's key counts the databases before its own, and nothing else is left of those.
  const resets = earlier.filter(({ input }) => input.kind === 'reset');
  const recent = earlier.slice(earlier.findLastIndex(({ input }) => input.kind === 'reset') + 1);
  const state = [...resets.map(({ input }) => input), ...stateOf(start, end, sessionIds)];

  return [
    ...state.map((input) => ({ at: first.at, input })),
    ...forDecisions(recent, decisions, end.reducer, start.reducer.tasks.runSessionIds()),
    ...start.reducer.bookmark().map((input) => ({ at: from - 1, input })),
    ...played,
  ];
}

/** The events that were missed before a span may arrive within it, ahead of its own. */
function withCatchUpBefore(from: number, inputs: Arrival<Input>[]): Arrival<Input>[] {
  const firstOwn = inputs.findIndex(
    ({ at, input }) =>
      at >= from && input.kind === 'event' && timeOf(input.event, at) >= from - LATE_MS,
  );

  const ahead = firstOwn < 0 ? inputs : inputs.slice(0, firstOwn);
  const lastMissed = ahead.findLastIndex(({ input }) => input.kind === 'event');

  return inputs.map((each, index) => {
    const isMissed = index <= lastMissed && ['event', 'start', 'reset'].includes(each.input.kind);
    return isMissed && each.at >= from ? { ...each, at: from - 1 } : each;
  });
}

function sessionIdOf({ asker }: Decision): string | undefined {
  return asker.agentKey?.slice(keyOf('swarmd', '').length);
}

function stateOf(
  start: Moment<DaemonReducer>,
  end: Moment<DaemonReducer>,
  sessionIds: Set<string>,
): Input[] {
  const { projects, sessions, tasks } = start.reducer;
  const rows = currentTasks(start.board, end.board);
  const keys = new Set(rows.flatMap(({ key, dependsOnKeys }) => [key, ...dependsOnKeys]));
  const claims = tasks.claims().filter(({ projectId, task }) => keys.has(taskKey(projectId, task)));

  const lists = tasks.listedProjectIds().map((projectId): Input => {
    const listed = [...tasks.list(projectId).values()];
    const changed = listed.filter(({ id }) => keys.has(taskKey(projectId, id)));

    return { kind: 'tasks', projectId, changed, gone: [] };
  });

  return [
    { kind: 'poll', seq: 0, projects: projects.all(), sessions: [], claims },
    ...[...sessionIds].flatMap((id) => sessions.carried(id) ?? []),
    ...lists,
  ];
}

/** What these decisions rest on, and the start of each run that is working on a task. */
function forDecisions(
  inputs: Arrival<Input>[],
  decisions: Decision[],
  reducer: DaemonReducer,
  runIds: string[],
): Arrival<Input>[] {
  const refs = new Set(decisions.map(({ key }) => reducer.asks.behind(key)?.ref));
  const leadUp = leadUpTo(
    decisions,
    inputs.filter(({ input }) => reducer.mustKeep(input)),
  );
  const runs = new Set(runIds);

  function isNeeded(input: Input): boolean {
    if (input.kind === 'listed') return refs.has(refOf(input.ask));
    if (input.kind !== 'event')
      return 'ref' in input ? refs.has(input.ref) : input.kind === 'restored';

    const name = askNamedBy(input.event);
    const isOfCard =
      name !== null && (refs.has(refOf(name)) || reducer.asks.get(refOf(name))?.listed);

    return isOfCard ? refs.has(refOf(name)) : leadUp.has(input.event);
  }

  return inputs.flatMap((each): Arrival<Input>[] => {
    const { input } = each;

    if (input.kind === 'event' && isStartOf(runs, input.event)) {
      const { seq, ts, type, projectId, sessionId } = input.event;
      const payload = { task: fieldOf(input.event, 'task') };
      const event = { seq, ts, type, projectId, sessionId, payload };

      return [{ ...each, input: { kind: 'event', event }, partial: true }];
    }

    return isNeeded(input) ? [each] : [];
  });
}

function isStartOf(runs: Set<string>, { type, sessionId }: SessionEvent): boolean {
  return type === 'session.started' && sessionId !== null && runs.has(sessionId);
}

/** The events from each request's call to the request itself, which follows it at once. */
function leadUpTo(decisions: Decision[], inputs: Arrival<Input>[]): Set<SessionEvent> {
  const bySession = new Map<string | null | undefined, SessionEvent[]>();

  for (const { input } of inputs) {
    if (input.kind !== 'event') continue;

    const events = bySession.get(input.event.sessionId) ?? [];
    events.push(input.event);
    bySession.set(input.event.sessionId, events);
  }

  return new Set(
    decisions.flatMap((row) => {
      const near = (bySession.get(sessionIdOf(row)) ?? []).filter((event) => {
        const at = timeOf(event, row.askedAt);
        return at <= row.askedAt && at >= row.askedAt - LATE_MS;
      });

      return near.slice(
        Math.max(
          0,
          near.findLastIndex(({ type }) => type === 'tool.requested'),
        ),
      );
    }),
  );
}
