import { describe, expect, it } from 'vitest';
import { countLive } from '../features/overview/fleetCounts.ts';
import { shownPresence } from '../model/agent.ts';
import { LagMeter } from './lagMeter.ts';
import { LinkRecord } from './linkRecord.ts';

describe("a link's lists of refusals and gaps", () => {
  it('stay bounded without losing a refusal or uncovering a gap', () => {
    const record = new LinkRecord('swarmd', 'Daemon', 0);

    for (let at = 0; at < 500; at += 1) {
      record.refuse(`reason ${at}`, at);
      record.gap({ from: at * 10, to: at * 10 + 5, reason: 'Cut.' });
    }

    const { refusals, gaps } = record.row(0);
    expect(refusals.length).toBeLessThan(50);
    expect(refusals.reduce((sum, refusal) => sum + refusal.count, 0)).toBe(500);

    expect(gaps).toHaveLength(50);
    expect(gaps[0]).toMatchObject({ from: 0, to: gaps[1].from - 5 });
  });
});

describe('being behind', () => {
  function read(lags: number[]) {
    const meter = new LagMeter();
    for (const lag of lags) meter.saw(lag);
    return meter.read();
  }

  const late = Array(1000).fill(5000);
  const fresh = Array(1000).fill(30);

  it('takes many late events', () => {
    expect(read(late)).toBe(true);
    expect(read(late.slice(0, 10))).toBe(false);
  });

  it('is neither hidden nor caused by a few agents with wrong clocks', () => {
    expect(read([...late, -60_000])).toBe(true);
    expect(read([...fresh, ...late.slice(0, 300)])).toBe(false);
  });
});

it('calls an agent stale only once it has had time to speak since a gap', () => {
  const record = new LinkRecord('graymatter', 'Bus', 0);
  const [justBefore, longBefore] = [990_000, 500_000].map((lastSeenAt) => ({
    source: 'graymatter',
    presence: 'stale',
    lastSeenAt,
  }));

  record.report({ state: 'live' }, 1_100_000);
  record.gap({ from: 1_000_000, to: 1_100_000, reason: 'Down.' });

  expect(shownPresence(longBefore, record.row(1_100_000))).toBe('stale');
  expect(shownPresence(justBefore, record.row(1_190_000))).toBe('unknown');
  expect(countLive([justBefore], [record.row(1_190_000)])).toEqual({ of: 0, atLeast: true });

  expect(shownPresence(justBefore, record.row(1_191_000))).toBe('stale');
  expect(countLive([justBefore], [record.row(1_191_000)])).toEqual({ of: 0, atLeast: false });

  record.gap({ from: 1_105_000, to: 1_300_000, reason: 'Down again.' });
  expect(shownPresence(justBefore, record.row(1_300_000))).toBe('unknown');
});
