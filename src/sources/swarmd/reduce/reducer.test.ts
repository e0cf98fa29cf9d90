import { describe, expect, it } from 'vitest';
import { IDLE_AFTER_MS } from '../../../sessions/progress.ts';
import { inputSchema } from '../inputs.ts';
import sample from '../samples/inputs-v1.json';
import { poll, reduce, START, script } from '../testing/replay.ts';
import { MAX_SESSIONS } from './sessions.ts';
import { MAX_STEPS } from './tasks.ts';

describe('a session', () => {
  it('takes the newer of the list and the stream, whichever arrives first', () => {
    const { request, stop } = script();
    const events = [request('ls'), stop()];
    const older = poll(1, { sessions: [{ id: 's1', title: 'Tidy', state: 'active' }] });
    const newer = poll(2, { sessions: [{ id: 's1', title: 'Tidy', state: 'ended' }] });
    const rows = (...inputs) => reduce(inputs.flat()).look().sessions.all();

    expect(rows(older, events)).toMatchObject([{ title: 'Tidy', state: 'waiting' }]);
    expect(rows(events, older)).toEqual(rows(older, events));
    expect(rows(newer, events)).toMatchObject([{ state: 'ended' }]);
    expect(rows(events, newer)).toEqual(rows(newer, events));
  });

  it('goes idle by the clock alone, in the fleet too, and wakes with any hook', () => {
    const { request, event } = script();
    const { feed, look } = reduce([request('ls')]);
    const later = START + 1 + IDLE_AFTER_MS;

    expect(look(later - 1).agents.all()).toMatchObject([{ presence: 'active' }]);
    expect(look(later).agents.all()).toMatchObject([{ presence: 'idle', lastSeenAt: START + 1 }]);

    feed(event('a.future.hook', null, { ts: new Date(later).toISOString() }));
    expect(look(later).sessions.all()).toMatchObject([{ state: 'active' }]);
  });

  it("is not made by the daemon's bookkeeping, nor given a cost that nobody reported", () => {
    const { event, request } = script();
    const { feed, look } = reduce([event('gate.recorded'), event('run.result', { costUsd: 2 })]);
    expect(look().sessions.size).toBe(0);

    feed(request('ls'));
    expect(look().sessions.all()).toMatchObject([{ costUsd: null, tokens: null }]);

    feed(poll(3, { sessions: [{ id: 's1', costUsd: 0, tokens: { input: 0, output: 0 } }] }));
    expect(look().sessions.all()).toMatchObject([{ costUsd: null, tokens: null }]);
  });

  it('is dropped, and counted, once too many newer ones have been heard from', () => {
    const { event } = script();
    const { feed, look } = reduce();

    for (let count = 0; count <= MAX_SESSIONS; count += 1) {
      feed(event('session.started', {}, { sessionId: `s${count}` }));
    }

    expect(look().sessions.get('swarmd:s0')).toBeUndefined();
    expect(look().sessions.size + look().evictions.length).toBe(MAX_SESSIONS + 1);
  });
});

describe('a task', () => {
  const list = (...changed) => ({ kind: 'tasks', projectId: 'p1', changed, gone: [] });
  const claim = {
    projectId: 'p1',
    task: 'T-1',
    owner: 'agent',
    state: 'held',
    expiresAt: START + 5,
  };

  it('needs no list while it is claimed, and is blocked once the lease runs out', () => {
    const { look } = reduce([poll(1, { claims: [claim] })]);

    expect(look().tasks.all()).toMatchObject([{ status: 'assigned', assignee: { name: 'agent' } }]);
    expect(look(START + 5).tasks.all()).toMatchObject([{ status: 'blocked' }]);
  });

  it('depends on every task of a milestone that it names', () => {
    const tasks = list(
      { id: 'M1.1' },
      { id: 'M1.2' },
      { id: 'M10.1' },
      { id: 'M2.1', depends: ['M1'] },
    );

    expect(reduce([tasks]).look().tasks.get('swarmd:p1/M2.1').dependsOnKeys).toEqual([
      'swarmd:p1/M1.1',
      'swarmd:p1/M1.2',
    ]);
  });

  it('keeps its newest steps and counts the rest', () => {
    const { event } = script(null);
    const renewals = Array.from({ length: MAX_STEPS + 2 }, () =>
      event('claim.renewed', { task: 'T-1' }),
    );
    const [task] = reduce([list({ id: 'T-1' }), ...renewals])
      .look()
      .tasks.all();

    expect([task.steps.length, task.omittedSteps]).toEqual([MAX_STEPS, 2]);
  });
});

describe('the feed', () => {
  it('words what it knows, and shows any other event as it is', () => {
    const { event } = script(null);

    const { events } = reduce([
      event('gate.recorded', { task: 'T-1', gate: 'tests', verdict: 'fail' }),
      event('resource.acquired', { name: 'db', owner: 'agent', port: 5432 }),
      event('schedule.fired', { summary: 'nightly' }),
      event('constructor', 'not an object', { ts: 'not a time' }),
    ]).look();

    expect([...events.values()]).toMatchObject([
      { summary: 'Gate tests failed on T-1', failed: true, thread: 'p1/T-1' },
      { summary: 'agent took db on port 5432', actor: { name: 'agent' } },
      { summary: 'nightly', actor: { name: 'Swarm daemon' } },
      { summary: 'constructor', at: START },
    ]);
  });
});

describe('the stored inputs of version 1', () => {
  it('have a sample of every kind, which still gives the same console', () => {
    const kinds = inputSchema.options.map(({ entries }) => entries.kind.literal);
    expect(new Set(sample.map(({ kind }) => kind))).toEqual(new Set(kinds));

    const { sessions, tasks, decisions } = reduce(sample).look();

    expect(sessions.all()).toMatchObject([{ title: 'run: T-1', project: 'shop', costUsd: 0.25 }]);
    expect(tasks.all()).toMatchObject([{ id: 'T-1', gates: [{ name: 'tests', verdict: 'pass' }] }]);
    expect(decisions.all()).toMatchObject([
      { state: 'denied', delivery: { state: 'accepted' }, ruling: { reason: 'Kill it by pid' } },
    ]);
  });
});
