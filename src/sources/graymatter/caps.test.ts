import { describe, expect, it } from 'vitest';
import { MAX_AGENTS } from './agents/roster.ts';
import { MAX_SETTLED } from './decisions/approvalIndex.ts';
import { MAX_IDS_SEEN, MAX_STEPS_IN_ALL, MAX_TASKS } from './tasks/timelines.ts';
import { denial, deploy, event } from './testing/events.ts';
import { NOON, reducing } from './testing/reducing.ts';

/** Inputs are made directly, since decoding so many would only slow the test. */
function flood(bus, count, fieldsOf) {
  const common = { kind: 'event', shape: 'v0.1', source: { key: 'busy' }, original: '{}' };

  for (let index = 0; index < count; index += 1) {
    bus.reducer.apply(
      { ...common, id: `flood-${index}`, at: NOON + index, ...fieldsOf(index) },
      NOON,
    );
  }
}

const evicted = ({ evictions }, what) =>
  evictions.filter((eviction) => eviction.what === what).reduce((sum, { count }) => sum + count, 0);

describe('under a flood', () => {
  it('agents and tasks level off, evictions are counted, and open decisions remain', () => {
    const bus = reducing();
    const requests = ['a', 'b', 'c'].map((correlationId) => deploy(-60, { correlationId }));
    const count = 100_000;

    bus.feed(...requests, event('task.blocked', -60, { correlationId: 'unfinished' }));

    flood(bus, count, (index) => ({
      type: index % 4 === 0 ? 'task.completed' : 'presence.heartbeat',
      thread: `task-${index}`,
      source: { key: `agent-${index >> 2}` },
    }));

    const board = bus.look();

    expect(board.decisions.all().map(({ id, open }) => open && id)).toEqual(['a', 'b', 'c']);
    expect(bus.task('unfinished').status).toBe('blocked');
    expect(board.agents.size).toBeLessThanOrEqual(MAX_AGENTS);
    expect(board.tasks.size).toBeLessThan(MAX_TASKS * 1.2);
    expect(board.agents.size + evicted(board, 'agents')).toBe(count / 4 + 2);
    expect(board.tasks.size + evicted(board, 'tasks')).toBe(count / 4 + 4);

    // Its id has been forgotten by now, but its thread still knows it.
    expect(count).toBeGreaterThan(MAX_IDS_SEEN);
    expect(bus.take(requests[0]).changed).toBe(false);
  });

  it('timelines are cut short before any task is lost', () => {
    const bus = reducing();
    const count = MAX_STEPS_IN_ALL * 1.25;

    flood(bus, count, (index) => ({ type: 'task.progress', thread: `task-${index % 2000}` }));

    const tasks = bus.look().tasks.all();
    const total = (pick) => tasks.reduce((sum, task) => sum + pick(task), 0);

    expect(tasks).toHaveLength(2000);
    expect(total(({ steps }) => steps.length)).toBeLessThanOrEqual(MAX_STEPS_IN_ALL * 1.1);
    expect(total(({ steps, omittedSteps }) => steps.length + omittedSteps)).toBe(count);
  });

  it('old settled decisions go, but not one that is open or whose alarm is unacknowledged', () => {
    const bus = reducing({ live: true });
    const [open, defied, settled] = ['open', 'defied', 'settled'].map((correlationId) =>
      deploy(-200, { correlationId }),
    );

    bus.feed(open, defied, settled, denial(defied, -190), denial(settled, -190));
    bus.feed(event('deploy.started', -180, { correlationId: 'defied' }));

    flood(bus, MAX_SETTLED * 1.4, (index) => ({
      type: 'deploy.requested',
      thread: `expired-${index}`,
      request: { ttlMs: -1, ask: { digest: 'digest', body: '{}' } },
    }));

    const held = (id) => bus.decision(id) !== undefined;

    expect([held('open'), held('defied'), held('settled')]).toEqual([true, true, false]);
  });
});
