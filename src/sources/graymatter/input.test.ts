import { expect, it } from 'vitest';
import { testBoard, testConfig } from '../../model/testing/harness.ts';
import { graymatter, threadOf } from './index.ts';
import inputs from './samples/inputs-v1.json' with { type: 'json' };
import { NOON } from './testing/reducing.ts';

function opened(guardrails = {}) {
  const board = testBoard();
  const source = graymatter.open(testConfig({ graymatter: {}, guardrails }), board);
  const unread = inputs.filter((input) => !source.replay(input, NOON));

  source.publish(NOON + 3000);
  return { board, source, unread, row: (table, id) => board[table].get(`graymatter:${id}`) };
}

it('opens every kind of input that version 1 stores', () => {
  const { board, unread, row } = opened();

  expect(unread).toEqual([]);
  expect(row('agents', 'codex-01').directory.state).toBe('linked');
  expect(row('agents', 'scout-01').presence).toBe('online');
  expect(row('tasks', 'command-1').command.canRetry).toBe(true);
  expect(row('decisions', 'qa').alarm.acknowledged).toBe(true);
  expect(row('decisions', 'approval-1').open).toBe(true);
  expect(board.topologies.all()[0].edges).toHaveLength(1);

  expect(row('decisions', 'release')).toMatchObject({
    state: 'approved',
    ruling: { claimed: false, proof: { verdict: 'verified' } },
    delivery: { state: 'completed' },
  });
});

it('judges stored inputs by the settings of the day', () => {
  expect(opened({ neverProduction: ['shipper'] }).row('decisions', 'release').state).toBe(
    'violation',
  );
});

it('refuses a stored input that is damaged', () => {
  const { source } = opened();
  const event = inputs.find(({ kind }) => kind === 'event');

  for (const damaged of [null, {}, { ...event, source: 'codex' }, { kind: 'roster' }]) {
    expect(source.replay(damaged, NOON)).toBe(false);
  }
});

it('gives a thread for bus events alone, so that nothing private is handed to others', () => {
  const shared = inputs.filter((input) => threadOf(input) !== null);
  expect(shared).toEqual(inputs.filter(({ kind }) => kind === 'event'));
});
