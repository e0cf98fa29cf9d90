import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agent, event, legacy, person, reply, time } from '../testing/events.ts';
import { NOON, reducing } from '../testing/reducing.ts';

const beat = (source, seconds = 0) => event('presence.heartbeat', seconds, { source });
const marksOf = (row) => row.marks.map(({ kind }) => kind);

const directory = (...names) => ({
  kind: 'directory',
  state: 'complete',
  records: names.map((name, index) => ({ id: `record-${index}`, name })),
});

describe('presence', () => {
  it('turns stale by the clock alone, and any event revives it', () => {
    const bus = reducing();
    bus.feed(beat(agent('codex')));

    bus.at(90);
    expect(bus.agent('codex-01').presence).toBe('online');

    bus.at(90.001);
    expect(bus.agent('codex-01')).toMatchObject({ presence: 'stale', lastSeenAt: NOON });

    bus.feed(event('git.merged', 90, { source: agent('codex'), data: { pullRequest: 7 } }));
    expect(bus.agent('codex-01')).toMatchObject({
      presence: 'online',
      doing: 'Merged pull request 7',
    });
  });

  it('has no rows for people, services or those who are only addressed', () => {
    const bus = reducing();

    bus.feed(
      event('task.assigned', 0, { source: person('owner'), target: agent('codex') }),
      beat({ agentId: 'ops', agentType: 'service' }),
      { agents: [{ instanceId: 'api-0' }] },
    );

    expect(bus.look().agents.all()).toEqual([]);
  });

  it('counts an event with no instance for the agent’s newest instance', () => {
    const bus = reducing();

    bus.feed(beat({ agentId: 'codex' }, 30));
    expect(bus.agent('codex').lastSeenAt).toBe(NOON + 30_000);

    bus.feed(beat(agent('codex'), 10));
    expect(bus.agent('codex')).toBeUndefined();
    expect(bus.agent('codex-01').lastSeenAt).toBe(NOON + 30_000);

    bus.feed(beat(agent('codex', { instanceId: 'codex-02' }), 20));
    expect(bus.agent('codex-01').lastSeenAt).toBe(NOON + 10_000);
    expect(bus.agent('codex-02').lastSeenAt).toBe(NOON + 30_000);
  });

  it('does not journal a registry that says nothing new', () => {
    const bus = reducing();
    const roster = { agents: [{ instanceId: 'a', lastSeen: time(0), status: 'healthy' }] };

    expect(bus.feed(roster, roster).map(({ changed }) => changed)).toEqual([true, false]);
  });

  it('gives the same rows in any order, whenever they are looked at', () => {
    const sources = fc.record(
      {
        agentId: fc.constantFrom('a', 'b'),
        instanceId: fc.constantFrom('a', 'x', 'y'),
        agentRecordId: fc.constantFrom('record-0', 'record-1'),
        displayName: fc.constantFrom('One', 'Two'),
      },
      { requiredKeys: ['agentId'] },
    );

    const events = fc
      .tuple(fc.constantFrom('presence.heartbeat', 'presence.left'), fc.nat(4), sources)
      .map(([type, seconds, source]) => event(type, seconds, { source }));

    const rowsAfter = (messages, look) => {
      const bus = reducing();
      bus.apply(directory('One'));

      for (const message of messages) {
        bus.take(message);
        if (look) bus.look();
      }

      return Object.fromEntries(
        bus
          .look()
          .agents.all()
          .map((row) => [row.id, row]),
      );
    };

    fc.assert(
      fc.property(fc.array(events, { maxLength: 10 }), (messages) => {
        expect(rowsAfter(messages.toReversed(), true)).toEqual(rowsAfter(messages, false));
      }),
      { seed: 15, numRuns: 400 },
    );
  });
});

describe('the directory', () => {
  it('accuses nobody until it has been read in full', () => {
    const bus = reducing();
    bus.feed(beat(agent('scout')));
    expect(bus.agent('scout-01').directory.state).toBe('unknown');

    bus.apply(directory());
    expect(bus.agent('scout-01').directory.state).toBe('needs-agent');
    expect(bus.agent('scout-01').offers).toContain('create-record');

    bus.apply({ kind: 'directory', state: 'unread', records: [] });
    expect(bus.agent('scout-01').directory.state).toBe('unknown');
  });

  it('links an agent only once it sends its record’s id', () => {
    const bus = reducing();
    bus.apply(directory(' SCOUT-01 '));

    bus.feed(beat(agent('scout')));
    expect(bus.agent('scout-01').directory).toMatchObject({ state: 'name-match', claimedId: null });

    bus.feed(beat(agent('scout', { agentRecordId: 'record-0' }), 1));
    expect(bus.agent('scout-01').directory.state).toBe('linked');
  });

  it('guesses no record when two bear the name', () => {
    const bus = reducing();
    bus.apply(directory('scout', 'Scout'));
    bus.feed(beat(agent('scout')));

    expect(bus.agent('scout-01').directory.state).toBe('needs-agent');
  });
});

describe('marks', () => {
  it('show different agents on one record, but not instances of one agent', () => {
    const bus = reducing();
    const claim = { agentRecordId: 'record-0' };

    bus.feed(
      beat(agent('codex', claim)),
      beat(agent('codex', { ...claim, instanceId: 'codex-02' })),
    );
    expect(marksOf(bus.agent('codex-01'))).toEqual([]);

    bus.feed(beat(agent('mimic', claim)));
    expect(marksOf(bus.agent('codex-01'))).toEqual(['shared-record']);
    expect(marksOf(bus.agent('mimic-01'))).toEqual(['shared-record']);

    bus.feed(beat(agent('mimic', { agentRecordId: 'record-1' }), 1));
    expect(marksOf(bus.agent('codex-01'))).toEqual([]);
  });

  it('show why an agent is blocked, through its heartbeats, until its task goes on', () => {
    const bus = reducing();
    const source = agent('ledger');

    bus.feed(event('task.blocked', 0, { source, data: { reason: 'The key was rotated' } }));
    bus.feed(beat(source, 1));
    expect(bus.agent('ledger-01').marks).toMatchObject([
      { kind: 'blocked', explanation: 'The key was rotated' },
    ]);

    bus.feed(event('task.started', 2, { source }));
    expect(marksOf(bus.agent('ledger-01'))).toEqual([]);
  });

  it('show an agent as blocked while it refuses other work, until someone ends its task', () => {
    const bus = reducing();

    bus.feed(event('task.blocked', 0, { source: agent('ledger') }));
    bus.at(1);
    bus.feed(reply('command-1', 'rejected', { instanceId: 'ledger-01' }));
    expect(marksOf(bus.agent('ledger-01'))).toEqual(['blocked']);

    bus.feed(event('task.canceled', 2, { source: person('owner') }));
    expect(marksOf(bus.agent('ledger-01'))).toEqual([]);
  });

  it('show the legacy envelope until the agent speaks v0.1', () => {
    const bus = reducing();

    bus.feed(legacy('event', 0, { action: 'heartbeat' }));
    expect(marksOf(bus.agent('bridge'))).toEqual(['legacy-envelope']);

    bus.feed(beat({ instanceId: 'bridge' }, 1));
    expect(marksOf(bus.agent('bridge'))).toEqual([]);
  });

  it('show a missing record id where there is no directory', () => {
    const bus = reducing({ config: { graymatter: { profile: 'broker' } } });
    bus.feed(beat(agent('scout')), beat(agent('codex', { agentRecordId: 'record-0' })));

    expect(marksOf(bus.agent('scout-01'))).toEqual(['no-record-id']);
    expect(marksOf(bus.agent('codex-01'))).toEqual([]);
  });
});

describe('with a running clock', () => {
  it.each([
    [-120, 'Clock behind'],
    [120, 'Clock ahead'],
    [3600, 'Clock ahead'],
  ])('an agent whose clock is off by %i s counts from arrival, with a mark', (seconds, label) => {
    const bus = reducing({ live: true });
    bus.feed(event('presence.heartbeat', seconds));

    expect(bus.agent('shipper-01')).toMatchObject({ presence: 'online', marks: [{ label }] });

    bus.at(91);
    expect(bus.agent('shipper-01').presence).toBe('stale');
  });

  it('events keep their order of arrival, even within a millisecond', () => {
    const bus = reducing({ live: true });
    bus.feed(event('task.blocked', 5), event('task.started', 1));

    expect(bus.agent('shipper-01').marks).toEqual([]);
    expect(bus.task('thread').status).toBe('started');
  });

  it('a cause comes before its effect', () => {
    const bus = reducing({ live: true });
    const command = event('command.requested', 0);
    bus.feed(event('task.started', 1, { parentEventId: command.eventId }), command);

    expect(bus.task('thread').status).toBe('started');
  });
});
