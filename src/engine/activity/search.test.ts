import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Activity, ActivityQuery } from '../../model/activity.ts';
import { anEvent } from '../testing/events.ts';
import { exportActivity } from './export.ts';
import { ActivityLog } from './log.ts';
import { Search } from './search.ts';

function logOf(events: Activity[]) {
  const log = new ActivityLog(() => {});
  for (const event of events) log.add(event);
  return log;
}

function watch(log: ActivityLog, fields: Partial<ActivityQuery> = {}) {
  const query = { filter: {}, offset: 0, limit: 100, ...fields };
  const search = new Search(log, query, () => {});

  const window = (now = 0) => search.window(query, now);
  return { window, ids: () => window().rows.map((row) => row.id) };
}

describe('the activity log', () => {
  it('leaves out heartbeats, and nothing else, only when asked to', () => {
    const types = ['presence.heartbeat', 'presence.online', 'deploy.requested'];
    const log = logOf(types.map((type, at) => ({ ...anEvent(type, at), type })));

    expect(watch(log).ids()).toEqual(types.toReversed());
    expect(watch(log, { filter: { withoutHeartbeats: true } }).ids()).toEqual([
      'deploy.requested',
      'presence.online',
    ]);
  });

  it('says how far back a search reached, also once the oldest are dropped', () => {
    const log = new ActivityLog(() => {}, { events: 10, characters: Infinity });
    const search = watch(log, { filter: { text: 'absent' } });
    const { source } = anEvent('a', 0);

    for (let at = 1; at <= 10; at += 1) log.add(anEvent(`${at}`, at));
    expect(search.window().reach).toEqual([[source, 1]]);

    log.add(anEvent('11', 11));
    expect(search.window().reach).toEqual([[source, 3]]);
  });

  it('lists newest first, whatever the order of arrival and whenever it is read', () => {
    const arrivals = fc.uniqueArray(
      fc.record({ id: fc.nat(200), at: fc.nat(20), read: fc.boolean() }),
      { selector: (arrival) => arrival.id, maxLength: 60 },
    );

    const property = fc.property(arrivals, (events) => {
      const log = logOf([]);
      const { ids } = watch(log);

      for (const { id, at, read } of events) {
        log.add(anEvent(id, at));
        log.add(anEvent(id, at));
        if (read) ids();
      }

      const expected = events.toSorted((a, b) => b.at - a.at || b.id - a.id);
      expect(ids()).toEqual(expected.map((event) => String(event.id)));
    });

    fc.assert(property, { seed: 7 });
  });

  it.each([
    ['count', { events: 100, characters: Infinity }],
    ['size', { events: Infinity, characters: 2000 }],
  ])('evicts the oldest past its cap on %s, and counts each', (_name, caps) => {
    let evicted = 0;
    const log = new ActivityLog(() => evicted++, caps);
    const { window } = watch(log);

    for (let at = 0; at < 1000; at += 1) log.add(anEvent(at, at));

    const { held, matching, rows } = window();
    expect(held).toBeLessThanOrEqual(100);
    expect([held + evicted, matching, rows[0].id]).toEqual([1000, held, '999']);
  });
});

describe('a search', () => {
  const log = logOf([
    anEvent('a', 10, { type: 'deploy.requested', summary: 'Deploy (rc-6)', project: 'shop' }),
    anEvent('b', 20, { type: 'deployer.left', failed: true, thread: 't1' }),
    anEvent('c', 30, { source: 'swarmd', original: JSON.stringify({ path: 'C:\\Users "x"' }) }),
    anEvent('d', 40, { actor: { name: 'Valor', agentKey: 'graymatter:valor' } }),
  ]);

  it.each([
    [{ source: 'swarmd' }, ['c']],
    [{ agent: 'graymatter:valor' }, ['d']],
    [{ agent: 'Valor' }, ['d']],
    [{ project: 'shop' }, ['a']],
    [{ type: 'deploy' }, ['a']],
    [{ thread: 't1' }, ['b']],
    [{ failedOnly: true }, ['b']],
    [{ from: 20, to: 40 }, ['c', 'b']],
    [{ from: 40, to: 20 }, []],
    [{ text: ' (RC-6)  deploy ' }, ['a']],
    [{ text: 'c:\\users "x"' }, ['c']],
    [{ text: '.*' }, []],
    [{ text: 'LOGIN valor', titles: [['graymatter:valor', 'Fix the login']] }, ['d']],
    [{ text: 'login page', titles: [['graymatter:valor', 'Fix the login']] }, []],
  ])('for %j finds %j', (filter, expected) => {
    expect(watch(log, { filter }).ids()).toEqual(expected);
  });

  it('holds its rows still while frozen, and counts what came since', () => {
    const live = logOf([anEvent('a', 10), anEvent('b', 30)]);
    const { window, ids } = watch(live, { frozenAt: live.serial });

    live.add(anEvent('late', 20));
    live.add(anEvent('new', 40));

    expect(ids()).toEqual(['b', 'a']);
    expect(window().newer).toBe(2);
  });

  it('puts every match in exactly one bar of its histogram', () => {
    const times = fc.array(fc.nat(4_000_000_000), { minLength: 1, maxLength: 40 });

    const property = fc.property(times, (each) => {
      const events = each.map((at, id) => anEvent(id, at, { failed: id % 2 === 0 }));
      const { histogram } = watch(logOf(events), { histogram: { buckets: 30 } }).window();
      const sum = (counts: number[] = []) => counts.reduce((a, b) => a + b, 0);

      expect(sum(histogram?.counts)).toBe(events.length);
      expect(sum(histogram?.failures)).toBe(Math.ceil(events.length / 2));
    });

    fc.assert(property, { seed: 7 });
  });

  it('exports its matches oldest first, with the original as JSON', async () => {
    const lines = (await exportActivity(log, { from: 30 }).text()).trim().split('\n');

    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { id: 'c', time: '1970-01-01T00:00:00.030Z', original: { path: 'C:\\Users "x"' } },
      { id: 'd', actor: 'Valor' },
    ]);
  });
});

describe('a search that starts from another', () => {
  it('finds what it would have found alone, frozen or not, and whatever the other asks', () => {
    const log = logOf([anEvent(1, 10, { failed: true }), anEvent(2, 20), anEvent(3, 5)]);
    log.add(anEvent(4, 1, { failed: true }));

    const queries = [{}, { failedOnly: true }, { from: 10 }].flatMap((filter) =>
      [undefined, 2].map((frozenAt) => ({ filter, frozenAt, offset: 0, limit: 10 })),
    );

    for (const other of queries.map((query) => new Search(log, query, () => {}))) {
      for (const query of queries) {
        const seeded = new Search(log, query, () => {}, [other]);
        expect(seeded.window(query, 0)).toEqual(watch(log, query).window());
      }
    }
  });
});
