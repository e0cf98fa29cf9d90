import { describe, expect, it } from 'vitest';
import { events } from '../../../mock-server/index.ts';
import { MAX_OPEN_REQUESTS } from '../../api/requests.ts';
import { until } from '../../testing/requests.ts';
import { builtIn, idsIn, stompAt } from '../testing/agents.ts';
import { entriesOf } from '../testing/watched.ts';
import { EventRate, MAX_EVENTS_PER_MINUTE } from './rateLimit.ts';

const from = (source, fields = {}) => events.event('git.merged', source, fields);

async function twoAgents() {
  const { server, addAgent } = await builtIn();
  const [scout, rival] = [await addAgent('scout'), await addAgent('rival')];

  await scout.post(events.heartbeat(scout.source));
  return { server, scout, rival };
}

describe('an agent on the built-in bus', () => {
  it('needs a valid token, and is cut off when that is removed', async () => {
    const { server, scout } = await twoAgents();
    const url = `${server.localUrl}swarm`;

    expect((await stompAt(url)).errors).toEqual([expect.stringMatching(/Send an agent token/)]);
    expect((await stompAt(url, { passcode: 'made-up' })).errors).toEqual([
      expect.stringMatching(/not valid/),
    ]);

    const stomp = await scout.connect();
    await fetch(server.at('v1/agent-tokens/scout'), { method: 'DELETE' });

    await until(() => expect(stomp.socket.readyState).toBe(stomp.socket.CLOSED));
    expect(stomp.errors).toEqual([expect.stringMatching(/was removed/)]);
  });

  it('cannot speak as a person, the server or another agent, or pass off an approval', async () => {
    const { server, scout, rival } = await twoAgents();
    const request = events.deployRequest({ source: scout.source, target: undefined });
    const legacy = {
      id: 'c-1',
      type: 'command',
      from: { instanceId: 'rival-01' },
      payload: { action: 'merge' },
    };

    await scout.post(request);
    const before = await entriesOf(server);

    const attempts = [
      [events.approval(request), /as a person/],
      [{ type: 'broadcast', payload: 'Hello' }, /as a person/],
      [from({ agentId: 'owner' }), /cannot use this id/],
      [{ commandId: 'c-1', command: { action: 'merge' } }, /as the server/],
      [from({ agentId: 'scout' }), /scout belongs to another token/],
      [from({ agentId: 'rival', instanceId: 'scout-01' }), /scout-01 belongs to another token/],
      [{ agents: [{ instanceId: 'scout-01', status: 'offline' }] }, /Only the server/],
      [{ ...legacy, approvalRef: `gm_approval_${'0'.repeat(64)}` }, /approvalRef/],
      [{ ...legacy, commandId: 'c-2', command: { action: 'wipe' } }, /commandId/],
    ];

    for (const [message, refusal] of attempts) {
      expect(await rival.post(message)).toMatchObject({
        status: 403,
        body: { error: expect.stringMatching(refusal) },
      });
      expect(await (await rival.connect()).send('/app/chat', message)).toMatch(refusal);
    }

    expect(await entriesOf(server)).toEqual(before);
  });

  it('cannot read another’s queue, commands or hook events, or the page’s log', async () => {
    const { scout, rival } = await twoAgents();

    for (const destination of [
      scout.queue,
      '/queue/agents/scout/commands',
      '/swarmdeck/log',
      '/topic/#',
    ]) {
      const stomp = await rival.connect();

      await stomp.subscribe(destination);
      expect(stomp.errors, destination).toHaveLength(1);
    }

    const hook = events.event(
      'tool.started',
      { agentId: 's-1' },
      { metadata: { hook: 'PreToolUse' } },
    );
    const order = events.event('command.requested', scout.source, { target: scout.source });
    const open = events.event('audit.notice', scout.source);

    const stomp = await rival.connect();
    const live = await stomp.subscribe('/topic/messages');
    await scout.post([hook, order, open]);

    const replayed = await stomp.subscribe('/topic/messages', { since: '0' });
    const own = await (await scout.connect()).subscribe('/topic/messages', { since: '0' });

    await until(() =>
      expect([live, replayed, own].map(idsIn)).toEqual([
        [open.eventId],
        [open.eventId],
        [hook.eventId, open.eventId],
      ]),
    );
    expect((await rival.http('GET', `v1/swarm-ops/commands/${order.eventId}/status`)).status).toBe(
      404,
    );
    expect((await rival.http('GET', `v1/events/${hook.eventId}`)).status).toBe(403);
  });

  it('is told the field at fault, and nothing after it is taken', async () => {
    const { server, scout } = await twoAgents();
    const [good, bad, after] = [
      from(scout.source),
      { ...from(scout.source), timestamp: 'noon' },
      from(scout.source),
    ];
    const stomp = await scout.connect();
    const statusOf = async ({ eventId }) => (await server.call(`v1/events/${eventId}`)).status;

    expect((await scout.post([good, bad])).body.error).toMatch(
      /^Nothing was stored. Event 1: timestamp: Expected/,
    );
    expect(await statusOf(good)).toBe(404);

    const replies = await Promise.all(
      [good, bad, after].map((event) => stomp.send('/topic/messages', event)),
    );

    expect(replies.slice(0, 2)).toEqual([undefined, expect.stringMatching(/^timestamp: Expected/)]);
    expect([await statusOf(good), await statusOf(after)]).toEqual([200, 404]);
  });

  it('is refused what is too large, too deep or not text, and people see a request that was', async () => {
    const { server, scout } = await twoAgents();
    const large = from(scout.source, { data: { text: 'a'.repeat(2 ** 21) } });
    const request = JSON.stringify(events.deployRequest({ source: scout.source })).replace(
      '300000',
      'NaN',
    );

    expect((await scout.post(large)).status).toBe(413);
    expect(await (await scout.connect()).send('/topic/messages', large)).toMatch(/larger than/);
    expect((await scout.post('['.repeat(50_000) + ']'.repeat(50_000))).body.error).toMatch(
      /too deeply/,
    );
    expect((await scout.post(request)).body.error).toMatch(/not valid JSON/);

    const latin = await scout.connect();
    latin.client.publish({
      destination: '/topic/messages',
      binaryBody: Uint8Array.of(0x22, 0xe9, 0x22),
    });

    await until(() => expect(latin.errors).toEqual([expect.stringMatching(/not UTF-8/)]));
    expect(await server.records()).toMatchObject([{ kind: 'notice', asker: { key: 'scout' } }]);
  });

  it('may have only so many open requests, and others are served as before', async () => {
    const { scout, rival } = await twoAgents();
    const ask = ({ source }) => events.deployRequest({ source, target: undefined });

    expect(
      (await scout.post(Array.from({ length: MAX_OPEN_REQUESTS }, () => ask(scout)))).status,
    ).toBe(202);

    const replies = await Promise.all([
      scout.post(ask(scout)),
      rival.post(ask(rival)),
      scout.post(from(scout.source)),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([429, 202, 202]);
  });

  it('may send only so many events a minute', () => {
    const rate = new EventRate();
    for (let count = 0; count < MAX_EVENTS_PER_MINUTE; count++) rate.count('scout');

    expect(() => rate.count('scout')).toThrow(/events a minute/);
    expect(() => rate.count('rival')).not.toThrow();
  });
});

describe('a person on the built-in bus', () => {
  it('cannot publish an answer, or send a guarded command round the policy', async () => {
    const { server, scout } = await twoAgents();
    const request = events.deployRequest({ source: scout.source, target: undefined });
    const send = (action) =>
      server.call('v1/swarm-ops/command', {
        targetInstanceId: 'scout-01',
        message: { payload: { action } },
      });

    await scout.post(request);

    expect(
      await (await stompAt(server.at('swarm'))).send(
        '/topic/agent-commands',
        events.approval(request),
      ),
    ).toMatch(/votes/);
    expect([
      (await send('production.deploy')).status,
      (await send('pr.review')).body.status,
    ]).toEqual([403, 'accepted']);
    await server.sees(request.eventId, { state: 'pending', alarms: [] });
  });
});
