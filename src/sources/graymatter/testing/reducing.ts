import { testBoard, testConfig } from '../../../model/testing/harness.ts';
import { openRequests } from '../decisions/pageRequests.ts';
import { decodeFrame } from '../decode/frame.ts';
import { BusReducer } from '../reducer.ts';

/** A thread's cards, oldest first. */
export const decisionsIn = (board, thread) =>
  board.decisions
    .all()
    .filter(({ id }) => id === thread)
    .sort((first, second) => first.arrivedAt - second.arrivedAt);

export const NOON = Date.parse('2026-03-01T12:00:00Z');

/**
 * A decoder and a reducer with no connection, on a clock that moves only when told. Events count from
 * their own timestamps, as under a held clock, unless `live` is set.
 */
export function reducing({ config = {}, start = NOON, live = false } = {}) {
  const board = testBoard();
  const settings = testConfig({ graymatter: {}, now: live ? undefined : start, ...config });
  const reducer = new BusReducer(settings, board, openRequests);
  const journal = [];
  let now = start;

  reducer.apply({ kind: 'guardrails', guardrails: settings.guardrails }, now);

  function apply(input) {
    const changed = reducer.apply(input, now);
    if (changed) journal.push(input);

    return changed;
  }

  function take(message) {
    const decoded = decodeFrame(
      typeof message === 'string' ? message : JSON.stringify(message),
      now,
    );
    if (decoded.kind === 'refused' || decoded.kind === 'ignored')
      return { decoded, changed: false };

    return { decoded, changed: apply(decoded) };
  }

  function look() {
    reducer.publish(now);
    return board;
  }

  return {
    reducer,
    journal,
    apply,
    take,
    look,
    feed: (...messages) => messages.map(take),
    at: (seconds) => {
      now = start + seconds * 1000;
    },
    agent: (id) => look().agents.get(`graymatter:${id}`),
    task: (id) => look().tasks.get(`graymatter:${id}`),
    decisions: (thread) => decisionsIn(look(), thread),
    decision: (thread) => decisionsIn(look(), thread).at(-1),
  };
}
