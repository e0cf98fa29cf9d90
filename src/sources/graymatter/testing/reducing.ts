import { testBoard, testConfig } from '../../../model/testing/harness.ts';
import { decodeFrame } from '../decode/frame.ts';
import { BusReducer } from '../reducer.ts';

export const NOON = Date.parse('2026-03-01T12:00:00Z');

/** A decoder and a reducer with no connection, on a clock that moves only when told. */
export function reducing({ config = {}, start = NOON } = {}) {
  const board = testBoard();
  const reducer = new BusReducer(testConfig({ graymatter: {}, ...config }), board);
  const journal = [];
  let now = start;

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
    decision: (id) => look().decisions.get(`graymatter:${id}`),
  };
}
