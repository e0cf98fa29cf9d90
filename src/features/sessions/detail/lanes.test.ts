import { describe, expect, it } from 'vitest';
import { lanesOf, lastEventAt } from './lanes.ts';

const call = (key, at, endedAt) => ({ kind: 'call', key, at, endedAt });

describe('the time axis', () => {
  const entries = [
    call('a', 0, 10),
    call('b', 5, null),
    { kind: 'subagent', key: 's', name: 'Plan', at: 6, endedAt: null, steps: [call('c', 7, 30)] },
    call('d', 10, 12),
  ];

  it('gives each subagent a lane, and each overlapping call a track', () => {
    const keys = lanesOf(entries).map(({ tracks }) =>
      tracks.map((track) => track.map(({ key }) => key)),
    );
    expect(keys).toEqual([[['a', 'd'], ['b']], [['c']]]);
  });

  it('ends with the last thing that any agent did', () => {
    expect(lastEventAt(entries)).toBe(30);
  });
});
