import { expect, it } from 'vitest';
import { testBoard, testConfig } from '../../model/testing/harness.ts';
import { decodeFrame } from './decode/frame.ts';
import { graymatter } from './index.ts';
import inputs from './samples/inputs-v1.json' with { type: 'json' };
import { approval, denial, deploy, event } from './testing/events.ts';
import { NOON } from './testing/reducing.ts';

function opened(guardrails = {}, stored = inputs) {
  const board = testBoard();
  const source = graymatter.open(testConfig({ graymatter: {}, guardrails }), board);
  const unread = stored.filter((input) => !source.replay(input, NOON));

  source.publish(NOON + 3000);
  const row = (table, id) => board[table].all().find((each) => each.id === id);
  return { board, source, unread, row };
}

it('opens every kind of input that version 1 stores', () => {
  const { board, unread, row } = opened();

  expect(unread).toEqual([]);
  expect(row('agents', 'codex-01').directory.state).toBe('linked');
  expect(row('agents', 'scout-01').presence).toBe('online');
  expect(row('tasks', 'command-1').command.canRetry).toBe(true);
  expect(row('decisions', 'qa').alarm.acknowledged).toMatchObject({ by: 'this browser' });
  expect(row('decisions', 'approval-1').open).toBe(true);
  expect(board.topologies.all()[0].edges).toHaveLength(1);

  expect(row('decisions', 'release')).toMatchObject({
    state: 'approved',
    ruling: { basis: 'unverified', proof: { verdict: 'verified' } },
    delivery: { state: 'completed' },
  });
});

it('keeps version 1 history as it was first opened, whatever the settings become', () => {
  const first = { kind: 'guardrails', guardrails: testConfig().guardrails };
  const { row } = opened({ neverProduction: ['shipper'] }, [...inputs, first]);

  expect(row('decisions', 'release').state).toBe('approved');
});

it('keeps a version 1 approval that followed the start, and one that a denial undid', () => {
  const [ran, undone] = [deploy(0), deploy(0, { correlationId: 'undone' })];
  const messages = [
    ...[ran, event('deploy.started', 1), approval(ran, 2)],
    ...[undone, approval(undone, 1), denial(undone, 2)],
  ];
  const { row } = opened(
    {},
    messages.map((each) => decodeFrame(JSON.stringify(each), NOON)),
  );

  expect(row('decisions', 'thread')).toMatchObject({
    state: 'approved',
    ruling: { by: 'owner', basis: 'unverified' },
  });
  expect(row('decisions', 'undone')).toMatchObject({
    state: 'revoked',
    ruling: { by: 'owner' },
    revocation: { by: 'on-call', reason: 'Frozen' },
  });
});

it('refuses a stored input that is damaged', () => {
  const { source } = opened();
  const event = inputs.find(({ kind }) => kind === 'event');

  for (const damaged of [null, {}, { ...event, source: 'codex' }, { kind: 'roster' }]) {
    expect(source.replay(damaged, NOON)).toBe(false);
  }
});
