import { randomUUID } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { events } from '../../mock-server/index.ts';
import { agentServer } from '../../server/agents/testing/agentServer.ts';
import { stompAt } from '../../server/bus/testing/agents.ts';
import { keep } from '../../server/testing/scratch.ts';
import { connect } from '../index.ts';

const SOON = { timeout: 30_000 };

async function setUp() {
  const server = await agentServer();
  const build = vi.fn(({ data }) => data);
  const errors = [];

  const agent = await keep(
    connect({
      name: 'builder',
      env: { HOME: server.home },
      commands: { build },
      onError: (error) => errors.push(error),
    }),
  );

  const boss = await server.addAgent('boss');

  async function send(data, changes = {}) {
    const event = {
      protocol: 'graymatter.swarm',
      version: '0.1',
      eventId: randomUUID(),
      type: 'swarm.command.requested',
      timestamp: new Date().toISOString(),
      source: { agentId: 'boss' },
      target: { agentId: 'builder', instanceId: 'builder' },
      correlationId: randomUUID(),
      requiresAck: true,
      payload: { action: 'build', data },
      ...changes,
    };

    expect(await boss.call('POST', 'v1/events', event)).toMatchObject({ status: 202 });
    return event.eventId;
  }

  async function sent() {
    const { items } = (await server.asOwner('GET', 'v1/events?limit=1000')).body;
    const events = items.flatMap(({ entry }) =>
      entry.input?.original ? [JSON.parse(entry.input.original)] : [],
    );

    return events.filter(({ source }) => source.agentId === 'builder');
  }

  const repliesTo = async (id) =>
    (await sent()).filter(({ parentEventId }) => parentEventId === id).map(({ type }) => type);

  const built = () => build.mock.calls.map(([{ data }]) => data.n);

  return { server, agent, boss, errors, send, sent, repliesTo, built };
}

test('an agent registers, reports a task with a subtask, and leaves', async () => {
  const { server, agent, sent } = await setUp();

  const task = await agent.task('Release');
  await (await task.subtask('Build')).complete();
  await agent.close();

  const [record] = (await server.asOwner('GET', 'v1/Agent')).body;
  const events = await sent();

  expect(events.map(({ type, source }) => [type, source.agentRecordId])).toEqual(
    ['presence.registered', 'task.started', 'task.started', 'task.completed', 'presence.left'].map(
      (type) => [`swarm.${type}`, record.id],
    ),
  );
  expect(events[2].payload.metadata.parentCorrelationId).toBe(task.id);
});

test('an agent with no commands answers a roll call', async () => {
  const server = await agentServer();
  const person = await stompAt(server.at('swarm'));

  await keep(connect({ name: 'quiet', env: { HOME: server.home } }));

  async function eventsAfterRollCall() {
    await person.send('/topic/agents', events.event('presence.rollcall', { agentId: 'owner' }));
    return JSON.stringify((await server.asOwner('GET', 'v1/events')).body);
  }

  // Sooner than its first heartbeat is due.
  await expect
    .poll(eventsAfterRollCall, { timeout: 20_000, interval: 200 })
    .toContain('presence.heartbeat');
});

test('a command runs once, through a retry and a restart, and an unknown one is refused', async () => {
  const { server, errors, send, repliesTo, built } = await setUp();

  const first = await send({ n: 1 }, { correlationId: 'thread-1' });
  await send({ n: 1 }, { correlationId: 'thread-1' });
  await expect
    .poll(() => repliesTo(first), SOON)
    .toEqual(['swarm.command.ack', 'swarm.command.completed']);

  await server.restart();
  await send({ n: 2 });
  const unknown = await send({}, { payload: { action: 'constructor' } });

  await expect.poll(() => repliesTo(unknown), SOON).toEqual(['swarm.command.nack']);
  await expect.poll(built, SOON).toEqual([1, 2]);
  expect(errors).toEqual([]);
});

test('a command through SwarmOps runs, unless its action is protected', async () => {
  const { server, boss } = await setUp();
  const commands = { merge: vi.fn(), lint: vi.fn() };
  await keep(connect({ name: 'linter', env: { HOME: server.home }, commands }));

  for (const action of ['merge', 'lint']) {
    const message = { payload: { action, data: '{"path":"src"}' } };
    await boss.call('POST', 'v1/swarm-ops/command', { targetInstanceId: 'linter', message });
  }

  await expect
    .poll(() => commands.lint.mock.calls, SOON)
    .toMatchObject([[{ from: 'boss', data: { path: 'src' } }]]);
  expect(commands.merge).not.toHaveBeenCalled();
});

test('a command that needs approval runs only after its receipt', async () => {
  const { server, boss, errors, send, built } = await setUp();
  const production = { workspace: { environment: 'eu-live' } };

  const denied = await send({ n: 1 }, production);
  const approved = await send({ n: 2 }, production);
  await send({ n: 3 }, { workspace: { environment: 'staging' } });
  await expect.poll(built, SOON).toEqual([3]);

  const claim = await boss.call('POST', `v1/requests/${approved}/outcome`, { status: 'started' });
  expect(claim.status).toBe(404);

  await server.vote(denied, { choice: 'deny' });
  await server.vote(approved, { target: 'eu-live' });

  await expect
    .poll(async () => (await server.asOwner('GET', `v1/requests/${approved}`)).body, SOON)
    .toMatchObject({ outcome: 'completed', alarm: null });

  const payload = {
    action: 'build',
    data: { n: 4, password: 'hunter2-x9' },
    metadata: { salt: 's' },
  };
  await server.vote(await send({}, { ...production, payload }), { target: 'eu-live' });

  await expect.poll(() => [built(), errors], SOON).toEqual([[3, 2, 4], []]);
});

test("an agent cannot take another token's name, and hears when its own is removed", async () => {
  const server = await agentServer();
  const { token } = await server.addAgent('builder');
  await server.addAgent('other');

  const onError = vi.fn();
  const options = { url: server.localUrl, token, commands: {}, onError };

  await expect(connect({ ...options, name: 'other' })).rejects.toMatchObject({ code: 'refused' });
  await keep(connect(options));
  await server.asOwner('DELETE', 'v1/agent-tokens/builder');

  await expect.poll(() => onError.mock.calls[0]?.[0].code, SOON).toBe('bad-token');
});
