import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agent, event, legacy, person, reply } from '../testing/events.ts';
import { reducing } from '../testing/reducing.ts';
import { MAX_STEPS } from './timeline.ts';

describe('a task', () => {
  it('tells who asked, who holds it, and what it is part of', () => {
    const bus = reducing();

    bus.feed(
      event('task.assigned', 0, {
        source: person('owner'),
        target: agent('codex', { displayName: 'Codex' }),
        workspace: { repo: 'shop', workflowId: 'nightly' },
        data: { title: 'Fix rounding' },
        metadata: { parentCorrelationId: 'release' },
      }),
      event('task.blocked', 1, { source: agent('codex'), data: { reason: 'No access' } }),
      event('audit.proof', 2, { data: { proof: 'https://ci.example.com/9' } }),
    );

    expect(bus.task('thread')).toMatchObject({
      title: 'Fix rounding',
      status: 'blocked',
      reason: 'No access',
      requester: { name: 'owner' },
      assignee: { name: 'Codex', agentKey: 'graymatter:codex-01' },
      parentKey: 'graymatter:release',
      project: 'shop',
      workflowId: 'nightly',
      steps: [
        { status: 'assigned' },
        { label: 'Blocked' },
        { proof: ['https://ci.example.com/9'] },
      ],
    });
  });

  it('stays finished when a later event says otherwise', () => {
    const bus = reducing();
    bus.feed(event('task.completed', 1), event('task.started', 2));

    expect(bus.task('thread').status).toBe('completed');
  });

  it('takes in a chain of replies that came ahead of their command', () => {
    const command = legacy('command', 0, { metadata: { correlationId: 'thread' } });
    const ack = legacy('ack', 1, { ackId: command.id });
    const bus = reducing();

    bus.feed(legacy('response', 2, { ackId: ack.id }), ack);
    expect(bus.task(command.id).status).toBe('completed');

    bus.feed(command);
    expect(bus.look().tasks.all()).toMatchObject([{ id: 'thread', status: 'completed' }]);
    expect(bus.task('thread').steps).toHaveLength(3);
  });

  it('keeps its title, assignee and first step through a flood of progress', () => {
    const bus = reducing();

    bus.feed(event('task.assigned', 0, { target: agent('codex'), data: { title: 'Build' } }));
    for (let step = 1; step <= 200; step += 1) bus.take(event('task.progress', step));

    const task = bus.task('thread');

    expect(task).toMatchObject({ title: 'Build', assignee: { name: 'codex-01' } });
    expect(task.steps).toHaveLength(MAX_STEPS + 1);
    expect(task.omittedSteps).toBe(200 - MAX_STEPS);
  });

  it('is the same in any order, however long its story', () => {
    const types = ['task.ready', 'task.progress', 'task.blocked', 'task.failed', 'command.ack'];

    const events = fc
      .tuple(fc.constantFrom(...types, 'command.requested'), fc.nat(40), fc.constantFrom('a', 'b'))
      .map(([type, seconds, name]) =>
        event(type, seconds, { source: agent(name), requiresAck: true }),
      );

    const taskAfter = (messages) => {
      const bus = reducing();
      bus.feed(...messages);

      return bus.task('thread');
    };

    fc.assert(
      fc.property(fc.array(events, { maxLength: 90, size: 'max' }), (messages) => {
        expect(taskAfter(messages.toReversed())).toEqual(taskAfter(messages));
      }),
      { seed: 8, numRuns: 60, endOnFailure: true },
    );
  });
});

describe('a command', () => {
  const command = (seconds) =>
    event('command.requested', seconds, { requiresAck: true, ttlMs: 5000 });

  it('reads unacknowledged once its time is up, and follows a retry to its end', () => {
    const bus = reducing();
    const stateAfter = (...messages) => bus.feed(...messages) && bus.task('thread').command.state;
    const [first, second, third] = [command(0), command(10), command(20)];
    const answer = (type, seconds, to) => event(type, seconds, { parentEventId: to.eventId });

    expect(stateAfter(first)).toBe('sent');

    bus.at(5.001);
    expect(stateAfter()).toBe('unacknowledged');
    expect(stateAfter(second)).toBe('sent');
    expect(stateAfter(answer('command.nack', 11, second))).toBe('refused');
    expect(stateAfter(third, answer('command.nack', 21, first))).toBe('sent');
    expect(stateAfter(answer('command.ack', 19, third))).toBe('acknowledged');
    expect(stateAfter(answer('command.completed', 30, third))).toBe('completed');
    expect(bus.task('thread').command).toMatchObject({ attempts: 3, canRetry: false });
  });

  it('says so when its agent only takes receipt', () => {
    const bus = reducing();
    bus.feed({ commandId: 'c', command: { action: 'lint' } }, reply('c', 'pilot_received'));

    expect(bus.task('c').steps[1].note).toMatch(/will not run/);
  });
});

describe('a feed line', () => {
  it.each([
    ['deploy.requested', { target: 'qa.example.com' }, 'Asked to deploy to qa.example.com'],
    ['deploy.loki-completed', {}, 'Completed the deploy to loki'],
    [
      'git.reviewed',
      { pullRequest: 42, decision: 'approved' },
      'Reviewed pull request 42: approved',
    ],
    ['crm.lead-created', { leadCount: 3, campaign: 'Summer' }, 'Created 3 leads for Summer'],
    ['cms.page-published', { title: 'Save $& more' }, 'Published “Save $& more”'],
    ['memory.write', { text: 'Ship on Tuesdays' }, 'Wrote an entry to memory: Ship on Tuesdays'],
    ['audit.policy-violation', { policy: 'no-prod' }, 'Reported a violation of no-prod'],
    ['command.nack', { code: 'BUSY', message: 'At capacity' }, 'Refused: BUSY: At capacity'],
    ['billing.invoice.sent', {}, 'Reported billing.invoice.sent'],
  ])('words %s as a sentence', (type, data, summary) => {
    const bus = reducing();
    bus.feed(event(type, 0, { data }));

    expect([...bus.look().events.values()]).toMatchObject([{ summary }]);
  });

  it('carries its evidence, and marks a failure', () => {
    const bus = reducing();

    bus.feed(
      event('cms.page-published', 0, { data: { cmsUrls: ['/blog'], proof: '/blog' } }),
      event('git.check-failed', 0, { data: { pullRequest: 'https://git.example.com/pull/4' } }),
      { type: 'status_update', workflowId: 'nightly', status: 'ERROR' },
    );

    expect([...bus.look().events.values()]).toMatchObject([
      { evidence: ['/blog'], failed: false },
      { evidence: ['https://git.example.com/pull/4'], failed: true },
      { summary: 'Reported ERROR for one of its modules', thread: 'nightly', failed: true },
    ]);
  });
});
