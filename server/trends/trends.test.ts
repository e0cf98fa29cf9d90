import { expect, it } from 'vitest';
import { agentServer } from '../agents/testing/agentServer.ts';
import { countTrends } from './trends.ts';

const NOW = Date.parse('2026-03-30T10:00Z');
const reader = { mayRead: ({ topic }) => topic !== 'private', withheld: 'Sign in.' };

function closed(time, state, waitMs?, topic?) {
  const at = Date.parse(time);
  const ruling = waitMs === undefined ? null : { at };

  return {
    record: { state, ruling, topic, arrivedAt: at - (waitMs ?? 0) },
    position: { sortedAt: at },
  };
}

function trendsOf(entries, timeZone) {
  const store = {
    async *history() {
      yield* entries;
    },
  };

  return countTrends(store, async () => reader, NOW, timeZone);
}

it('counts what may be read by local day, across a change of clocks', async () => {
  const { days, isCut, withheld } = await trendsOf(
    [
      closed('2026-03-29T22:30Z', 'expired'),
      closed('2026-03-29T21:30Z', 'denied', 9_000_000, 'private'),
      ...Array.from({ length: 20 }, (_, n) =>
        closed('2026-03-29T21:30Z', 'approved', (n + 1) * 1000),
      ),
      closed('2026-03-28T23:30Z', 'withdrawn'),
      closed('2026-03-16T12:00Z', 'approved', 1),
    ],
    'Europe/Paris',
  );

  expect([days.length, days[0].day, days[0].approved]).toEqual([14, '2026-03-17', 0]);
  expect([isCut, withheld]).toEqual([false, 'Sign in.']);
  expect(days.slice(-2)).toEqual([
    {
      day: '2026-03-29',
      approved: 20,
      denied: 0,
      expired: 0,
      other: 1,
      medianMs: 10_000,
      p95Ms: 19_000,
    },
    {
      day: '2026-03-30',
      approved: 0,
      denied: 0,
      expired: 1,
      other: 0,
      medianMs: null,
      p95Ms: null,
    },
  ]);
});

it('leaves out the days that it could not count, and says so', async () => {
  const { days, isCut } = await trendsOf(
    Array(20_001).fill(closed('2026-03-29T12:00Z', 'expired')),
    'UTC',
  );

  expect([isCut, days.map(({ expired }) => expired)]).toEqual([true, [20_000, 0]]);
});

it('names a time zone that it does not know', async () => {
  const { status, body } = await (await agentServer()).asOwner('GET', 'v1/trends?timeZone=Mars');

  expect([status, body.error]).toEqual([400, expect.stringContaining('Expected a time zone')]);
});
