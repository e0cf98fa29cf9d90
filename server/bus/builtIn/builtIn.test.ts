import { Versions } from '@stomp/stompjs';
import { describe, expect, it } from 'vitest';
import { events } from '../../../mock-server/index.ts';
import { readReceipt } from '../../../src/protocol/receipt.ts';
import { startConsole, until } from '../../testing/requests.ts';
import { builtIn, idsIn, stompAt } from '../testing/agents.ts';
import { entriesOf, openPage } from '../testing/watched.ts';

const merge = ({ source }, fields = {}) => events.event('git.merged', source, fields);
const command = (from, to, fields = {}) =>
  events.event('command.requested', from.source, { target: to.source, ...fields });

describe('plain stompjs on the built-in bus', () => {
  it('registers, takes a command and has a request approved', async () => {
    const { server, addAgent } = await builtIn();
    const shipper = await addAgent('shipper');
    const stomp = await stompAt(`${server.localUrl}swarm`, {
      login: 'shipper',
      passcode: shipper.token,
    });

    const record = (await shipper.http('POST', 'v1/Agent', { name: 'shipper' })).body;
    const source = { ...shipper.source, agentRecordId: record.id };

    await stomp.send('/topic/agents', events.registered(source));
    const inbox = await stomp.subscribe(shipper.queue);

    expect((await server.call('v1/swarm-ops/agents')).body).toMatchObject([
      { instanceId: 'shipper-01', status: 'online', metadata: { agentRecordId: record.id } },
    ]);

    const sent = (await server.call('v1/commands', { agentId: 'shipper-01', action: 'migrate' }))
      .body;
    await until(() => expect(idsIn(inbox)).toEqual([sent.id]));
    await stomp.send(
      '/topic/statuses',
      events.followUp(JSON.parse(inbox[0].body), 'command.completed', { source }),
    );

    expect((await server.call(`v1/swarm-ops/commands/${sent.id}/status`)).body.status).toBe(
      'succeeded',
    );

    const topic = await stomp.subscribe('/topic/agent-commands');
    const request = events.deployRequest({ source, target: undefined, environment: 'production' });

    await stomp.send('/topic/agent-commands', request);
    await server.vote(await server.sees(request.eventId, { token: 'shipper' }), {
      choice: 'approve',
      target: 'shop.acme.example',
    });
    await until(() => expect([inbox.length, topic.length]).toEqual([2, 2]));

    const answer = JSON.parse(inbox[1].body);
    const { keys } = (await server.call('.well-known/jwks.json')).body;

    expect(topic[1].body).toBe(inbox[1].body);
    expect(await readReceipt(answer.security.signature, [keys[0].x])).toMatchObject({
      sub: request.eventId,
      state: 'approved',
      approvers: ['owner'],
    });

    await stomp.send('/topic/statuses', events.followUp(answer, 'deploy.started', { source }));
    await server.sees(request.eventId, { outcome: { status: 'started' }, alarms: [] });
  });

  it('speaks STOMP 1.1, with heart-beats at the client’s pace', async () => {
    const { addAgent } = await builtIn();
    const scout = await addAgent('scout');
    let beats = 0;

    const stomp = await scout.connect({
      stompVersions: new Versions(['1.1']),
      heartbeatIncoming: 1000,
      onHeartbeatReceived: () => beats++,
    });

    expect(stomp.client.connectedVersion).toBe('1.1');
    expect(await stomp.send('/topic/git-activity', merge(scout))).toBeUndefined();
    await until(() => expect(beats).toBeGreaterThan(0));
  });
});

describe('a topic', () => {
  it('gives agents the bytes that were sent, once, and people the masked copy', async () => {
    const { server, addAgent } = await builtIn();
    const scout = await addAgent('scout');
    const [stomp, person] = [await scout.connect(), await stompAt(server.at('swarm'))];
    const [raw, masked] = [
      await stomp.subscribe('/topic/git-activity'),
      await person.subscribe('/topic/git-activity'),
    ];

    const secret = JSON.stringify(merge(scout, { data: { password: 'hunter2-hunter2' } }), null, 3);
    const last = JSON.stringify(merge(scout));

    for (const body of [secret, secret, last]) await stomp.send('/topic/git-activity', body);
    await until(() => expect([raw.length, masked.length]).toEqual([2, 2]));

    expect(raw.map(({ body, headers }) => [body, headers.seq])).toEqual([
      [secret, '1'],
      [last, '2'],
    ]);
    expect(masked[0].body + JSON.stringify(await entriesOf(server))).not.toContain('hunter2');
  });

  it('resumes from `since` after a restart, with originals until their time is up', async () => {
    const { server, addAgent } = await builtIn();
    const scout = await addAgent('scout');
    const data = { password: 'hunter2-hunter2' };

    const sent = [
      merge(scout),
      merge(scout, { data }),
      merge(scout, { data, ttlMs: 0 }),
      events.event('command.requested', scout.source, { data, ttlMs: 0 }),
      merge(scout),
    ];

    const first = await scout.connect();
    for (const event of sent) await first.send('/app/chat', event);
    await server.restart();

    const replay = await (await scout.connect()).subscribe('/topic/messages', { since: '1' });
    await until(() => expect(idsIn(replay)).toEqual([1, 2, 4].map((index) => sent[index].eventId)));

    expect(replay.map(({ body }) => body.includes('hunter2'))).toEqual([true, false, false]);
  });

  it('reaches a subscriber on another server of the same data folder', async () => {
    const { server, addAgent } = await builtIn();
    const other = await startConsole({ bus: true, dataDir: server.dataDir });
    const scout = await addAgent('scout');
    const far = await stompAt(`${other.localUrl}swarm`, { passcode: scout.token });
    const [topic, inbox] = [
      await far.subscribe('/topic/git-activity'),
      await far.subscribe(scout.queue),
    ];
    const sent = [merge(scout), command(scout, scout), merge(scout)];

    await scout.post(sent);
    await until(() =>
      expect([idsIn(topic), idsIn(inbox)]).toEqual([
        [sent[0].eventId, sent[2].eventId],
        [sent[1].eventId],
      ]),
    );
  });

  it('serves others while a subscriber does not read, and then gives that one everything', async () => {
    const { addAgent } = await builtIn();
    const scout = await addAgent('scout');
    const [slow, quick] = [await scout.connect(), await scout.connect()];
    const [late, prompt] = [
      await slow.subscribe('/topic/git-activity'),
      await quick.subscribe('/topic/git-activity'),
    ];
    const sent = Array.from({ length: 60 }, () =>
      merge(scout, { data: { text: 'a b '.repeat(50_000) } }),
    );

    slow.socket.pause();
    for (const event of sent) await scout.post(event);
    await until(() => expect(prompt).toHaveLength(sent.length));

    slow.socket.resume();
    await until(() => expect(late).toHaveLength(sent.length));
    expect(idsIn(late)).toEqual(sent.map(({ eventId }) => eventId));
  });
});

describe('an agent’s queue', () => {
  it('keeps a command for an agent that is away until its time is up, and gives it once', async () => {
    const { server, addAgent } = await builtIn();
    const [boss, worker] = [await addAgent('boss'), await addAgent('worker')];
    const [lapsed, waiting, later] = [
      command(boss, worker, { ttlMs: 1 }),
      command(boss, worker),
      command(boss, worker),
    ];

    await boss.post([lapsed, waiting]);
    await server.restart();

    const first = await worker.connect();
    const inbox = await first.subscribe(worker.queue);
    await until(() => expect(idsIn(inbox)).toEqual([waiting.eventId]));
    await first.leave();

    await boss.post(later);
    const again = await (await worker.connect()).subscribe(worker.queue);
    await until(() => expect(idsIn(again)).toEqual([later.eventId]));

    const resumed = await (await worker.connect()).subscribe(worker.queue, {
      since: inbox[0].headers.seq,
    });
    await until(() => expect(idsIn(resumed)).toEqual([later.eventId]));
    expect(
      (await boss.http('GET', `v1/swarm-ops/commands/${lapsed.eventId}/status`)).body.status,
    ).toBe('expired');
  });

  it('with client acknowledgement, sends again what got no ACK and no reply', async () => {
    const { addAgent } = await builtIn();
    const [boss, worker] = [await addAgent('boss'), await addAgent('worker')];
    const sent = [command(boss, worker), command(boss, worker), command(boss, worker)];
    const first = await worker.connect();
    const inbox = await first.subscribe(worker.queue, { ack: 'client-individual' });

    await boss.post(sent);
    await until(() => expect(inbox).toHaveLength(3));

    inbox[0].ack();
    await first.send('/app/agent/ack', events.followUp(sent[1], 'command.ack'));
    await first.leave();

    const again = await (await worker.connect()).subscribe(worker.queue, {
      ack: 'client-individual',
    });
    await until(() => expect(idsIn(again)).toEqual([sent[2].eventId]));
  });

  it('gives a command for an agent to one of its instances', async () => {
    const { addAgent } = await builtIn();
    const [boss, worker] = [await addAgent('boss'), await addAgent('worker')];
    const stomp = await worker.connect();
    const inboxes = [];

    for (const instanceId of ['w-1', 'w-2']) {
      await worker.http('POST', 'v1/swarm-ops/register', {
        instanceId,
        metadata: '{"agentId":"worker"}',
      });
      inboxes.push(await stomp.subscribe(`/queue/agents/${instanceId}/commands`));
    }

    const to = (target) => command(boss, { source: target });
    const sent = [to({ agentId: 'worker' }), to({ instanceId: 'w-1' }), to({ instanceId: 'w-2' })];

    await boss.post(sent);
    await until(() =>
      expect(idsIn(inboxes.flat()).sort()).toEqual(sent.map(({ eventId }) => eventId).sort()),
    );
  });
});

describe('the fleet', () => {
  it('has a graph of who talks to whom', async () => {
    const { addAgent } = await builtIn();
    const [boss, worker] = [await addAgent('boss'), await addAgent('worker')];
    const graphs = await (await boss.connect()).subscribe('/topic/swarm-graph');

    await boss.post([command(boss, worker, { action: 'review' }), merge(boss)]);
    await until(() => expect(graphs).toHaveLength(1));

    const graph = (await boss.http('GET', 'v1/swarm-ops/graph')).body;
    expect(graph).toEqual(JSON.parse(graphs[0].body));
    expect(graph.edges).toMatchObject([
      { source: 'boss-01', target: 'worker-01', action: 'review' },
    ]);
  });

  it('has a registry that forgets who left, and a directory that a token changes only for itself', async () => {
    const { addAgent } = await builtIn();
    const [scout, other] = [await addAgent('scout'), await addAgent('other')];

    for (const instanceId of ['a', 'b'])
      await scout.http('POST', 'v1/swarm-ops/register', { instanceId });
    await scout.http('POST', 'v1/swarm-ops/unregister', { instanceId: 'a' });
    expect(
      Object.keys((await other.http('GET', 'v1/swarm/agents/snapshot')).body.registry),
    ).toEqual(['b']);

    const { id } = (
      await scout.http('POST', 'v1/Agent', { name: 'scout', password: 'hunter2-hunter2' })
    ).body;
    const found = (await other.http('GET', 'v1/Agent?example={"name":"scout"}')).body;

    expect(found).toMatchObject([{ id, name: 'scout' }]);
    expect(JSON.stringify(found)).not.toContain('hunter2');

    expect((await other.http('POST', 'v1/Agent', { name: 'scout' })).status).toBe(403);
    expect((await other.http('DELETE', `v1/Agent/${id}`)).status).toBe(403);
    expect(
      (await scout.http('PUT', `v1/Agent/${id}`, { name: 'scout', role: 'QA' })).body.role,
    ).toBe('QA');
    expect((await scout.http('DELETE', `v1/Agent/${id}`)).status).toBe(204);
  });

  it('shows in a page, which can call the roll', async () => {
    const { server, addAgent } = await builtIn();
    const scout = await addAgent('scout');
    const calls = await (await scout.connect()).subscribe('/topic/agents');
    const page = await openPage(server);

    await page.isLive();
    await page.connection.act({ type: 'roll-call' });
    await until(() =>
      expect(calls.map(({ body }) => JSON.parse(body).source.agentId)).toEqual(['owner']),
    );

    await scout.post(events.heartbeat(scout.source));
    await until(() =>
      expect(page.look().agents.get('graymatter:scout-01')?.presence).toBe('online'),
    );
    expect(page.status.blindSpots).toEqual([]);
  });
});
