import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { events } from '../../mock-server/index.ts';
import { agentServer } from '../agents/testing/agentServer.ts';
import { builtIn } from '../bus/testing/agents.ts';
import { until } from '../testing/requests.ts';
import { JsonLog } from './jsonLog.ts';

test('anyone may ask for health, and metrics need a token or a key', async () => {
  const { server, addAgent } = await builtIn({ notifyUrl: 'http://127.0.0.1:1/' });
  const agent = await addAgent('shipper');
  const headers = { authorization: `Bearer ${agent.token}` };

  expect(await (await fetch(`${server.localUrl}healthz`)).json()).toEqual({ status: 'ok' });
  expect((await fetch(`${server.localUrl}metrics`)).status).toBe(401);
  expect((await fetch(server.at('metrics'))).status).toBe(200);

  await agent.post([events.heartbeat(agent.source), events.heartbeat(agent.source)]);
  for (const id of ['a', 'b', 'c'])
    await agent.http('POST', 'v1/requests', { id, title: 'Ship it' });
  await server.vote(await server.sees('a'), { choice: 'deny' });

  const text = await (await fetch(`${server.localUrl}metrics`, { headers })).text();

  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'swarmdeck_open_requests 2',
      'swarmdeck_decision_seconds_count{state="denied"} 1',
      'swarmdeck_agents 1',
      'swarmdeck_events_total 2',
      'swarmdeck_lag_events 0',
      'swarmdeck_bus_up 1',
      expect.stringMatching(/^swarmdeck_outbox_messages [1-9]$/),
    ]),
  );
  expect(text).not.toMatch(/shipper|Ship it/);
});

test('a stop lets a call finish that has begun to change something', async () => {
  const server = await agentServer();
  const { token, call } = await server.addAgent('slow');

  const slow = request(`${server.localUrl}v1/requests`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      expect: '100-continue',
      'content-type': 'application/json',
    },
  });
  const answered = once(slow, 'response');

  await once(slow, 'continue');
  await call('GET', 'v1/whoami');

  const restarted = server.restart();
  await until(async () => expect((await call('GET', 'healthz')).status).toBe(503));
  slow.end('{"id": "late", "title": "Just in time"}');

  expect((await answered)[0].statusCode).toBe(201);
  await restarted;
  expect((await call('GET', 'v1/requests/late')).body.state).toBe('pending');
});

test('the JSON log keeps a fault on one line, and masks its secrets', () => {
  const lines = [];
  new JsonLog((line) => lines.push(line)).error(
    new Error('No postgres://app:Tr0ub4dor@db/x\nhere'),
  );

  expect(lines[0]).not.toMatch(/\n|Tr0ub4dor/);
  expect(JSON.parse(lines[0])).toMatchObject({
    level: 'error',
    stack: expect.stringContaining('ops.test'),
  });
});
