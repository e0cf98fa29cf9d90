import { describe, expect, it } from 'vitest';
import { aDecision } from '../../../model/testing/decisions.ts';
import { isOutOfOrder, LINGER_MS, mayLeave, withDecisions } from './slots.ts';

const first = aDecision({ id: 'first', askedAt: 10 });
const second = aDecision({ id: 'second', askedAt: 20 });
const closed = { ...first, open: false, state: 'expired' };

const ids = (slots) => slots.map((slot) => slot.decision.id);
const queueOf = (...snapshots) =>
  snapshots.reduce((slots, decisions) => withDecisions(slots, decisions, 0), []);

describe('the queue', () => {
  it('opens with the longest wait first', () => {
    expect(ids(queueOf([second, first]))).toEqual(['first', 'second']);
  });

  it('puts alarms first, then production, then the nearest deadline', () => {
    const due = (at) => ({ at, outcome: 'expires' });
    const inOrder = [
      { ...closed, alarm: { text: 'Started despite a denial.', at: 0, acknowledged: null } },
      aDecision({ id: 'production', askedAt: 50, productionTarget: 'shop', deadline: due(900) }),
      aDecision({ id: 'soon', askedAt: 40, deadline: due(100) }),
      aDecision({ id: 'later', askedAt: 30, deadline: due(200) }),
      second,
    ];

    expect(ids(queueOf(inOrder.toReversed()))).toEqual(inOrder.map(({ id }) => id));
    expect(isOutOfOrder(queueOf(inOrder))).toBe(false);
    expect(isOutOfOrder(queueOf([second], inOrder))).toBe(true);
  });

  it('filters arrivals, and keeps a card that no longer matches', () => {
    expect(ids(withDecisions(queueOf([first]), [first, second], 0, () => false))).toEqual([
      'first',
    ]);
  });

  it('adds an arrival at the end, even one that was asked earlier', () => {
    expect(ids(queueOf([second], [first, second]))).toEqual(['second', 'first']);
  });

  it('leaves out what had closed before, unless it raises an alarm', () => {
    const alarm = { text: 'Started despite a denial.', at: 0, acknowledged: false };

    expect(queueOf([closed])).toEqual([]);
    expect(ids(queueOf([{ ...closed, alarm }]))).toEqual(['first']);
    expect(queueOf([{ ...closed, alarm: { ...alarm, acknowledged: true } }])).toEqual([]);
  });

  it('keeps the place of a request that closes', () => {
    expect(ids(queueOf([first, second], [second, closed]))).toEqual(['first', 'second']);
  });

  it('drops a request that its source no longer has', () => {
    expect(ids(queueOf([first, second], [second]))).toEqual(['second']);
  });
});

describe('a card', () => {
  it('leaves once its outcome has been on show for a while', () => {
    const [slot] = withDecisions(queueOf([first], [closed]), [closed], LINGER_MS - 1);

    expect(mayLeave(slot, LINGER_MS - 1)).toBe(false);
    expect(mayLeave(slot, LINGER_MS)).toBe(true);
  });

  it('stays when its request reopens', () => {
    const [slot] = queueOf([first], [closed], [first]);

    expect(mayLeave(slot, Infinity)).toBe(false);
  });

  it('leaves after a denial that went out, without waiting for a reply', () => {
    const [slot] = queueOf([first], [{ ...closed, delivery: { state: 'sent', choice: 'deny' } }]);

    expect(mayLeave(slot, Infinity)).toBe(true);
  });

  it.each([
    ['sending', false],
    ['sent', false],
    ['unconfirmed', false],
    ['refused', false],
    ['superseded', false],
    ['accepted', true],
    ['completed', true],
  ])('whose answer is %s may leave: %s', (state, expected) => {
    const [slot] = queueOf([first], [{ ...closed, delivery: { state } }]);

    expect(mayLeave(slot, Infinity)).toBe(expected);
  });
});
