import { describe, expect, it } from 'vitest';
import { events, VIEWER } from '../../../../mock-server/index.ts';
import { connected, standIn, until } from '../testing/connecting.ts';

const BROKER = { graymatter: { profile: 'broker' } };

const command = (fields = {}) => ({
  type: 'send-command',
  command: {
    agentId: 'bridge',
    action: 'pr.review',
    instruction: 'Review 42',
    environment: '',
    host: '',
    timeoutMs: 60_000,
    name: '',
    typedTarget: '',
    ...fields,
  },
});

async function withBridge(settings, options) {
  const server = await standIn(settings);
  server.register('bridge');
  server.register('valklaw-01', { metadata: { agentId: 'valklaw' } });

  const deck = await connected(server, options);
  const reaches = (id, state) => until(() => expect(deck.task(id).command.state).toBe(state));

  return { server, deck, reaches };
}

describe('a command through the server', () => {
  it.each([true, false])(
    'is followed through a refusal and a retry (replies on the bus: %s)',
    async (relayAgentTraffic) => {
      const { server, deck, reaches } = await withBridge({ relayAgentTraffic });
      const retry = (taskId) => deck.act({ type: 'retry-command', taskId });
      const { id } = await deck.act(command());

      expect(deck.task(id)).toMatchObject({
        requester: { name: 'release-owner' },
        command: { state: 'sent' },
      });
      expect((await retry(id)).ok).toBe(false);

      server.relayReply(events.reply('bridge', id, 'rejected', { reason: 'busy' }));
      await reaches(id, 'refused');
      expect(deck.task(id).reason).toBe('busy');
      expect(await retry(id)).toEqual({ ok: true, id });

      const [first, second] = server.commands.all();

      expect(JSON.parse(first.message.payload.data)).toMatchObject({
        instruction: 'Review 42',
        scope: { tenantSchemaName: 'tenant_demo' },
      });
      expect(JSON.parse(second.message.payload.metadata).correlationId).toBe(id);

      server.relayReply(events.reply('bridge', second.commandId, 'completed'));
      await reaches(id, 'completed');

      expect(deck.look().tasks.all()).toMatchObject([{ id, command: { attempts: 2 } }]);
    },
  );

  it('is followed again after a reload', async () => {
    const { server, deck } = await withBridge({ relayAgentTraffic: false });
    const { id } = await deck.act(command());

    deck.connection.close();
    server.relayReply(events.reply('bridge', id, 'completed'));

    const reloaded = await connected(server, { restore: deck.journal });
    await until(() => expect(reloaded.task(id).status).toBe('completed'));
  });

  it('fails with the server’s reason, though that comes with HTTP 200', async () => {
    const { deck } = await withBridge();

    expect((await deck.act(command({ agentId: 'nobody' }))).reason).toMatch(
      /target_not_registered/,
    );
    expect(deck.look().tasks.all()).toEqual([]);
  });

  it('meets the guardrails before anything is sent', async () => {
    const { server, deck } = await withBridge();
    const viewer = await connected(server, { account: VIEWER });
    const prover = await connected(server, { config: { guardrails: { requireProof: true } } });
    const production = {
      action: 'deploy',
      environment: 'production',
      host: 'shop',
      typedTarget: 'shop',
    };

    for (const [sender, fields, reason] of [
      [deck, { ...production, typedTarget: '' }, /Type shop/],
      [deck, { action: 'production.deploy' }, /Type production/],
      [deck, { action: 'deploy' }, /Type production/],
      [deck, { ...production, agentId: 'valklaw-01' }, /never act on production/],
      [
        deck,
        { agentId: 'valklaw-01', environment: 'qa', host: 'elsewhere' },
        /not an allowed target/,
      ],
      [deck, { instruction: 'Use API_TOKEN=q7Lm2Xv9Rt4K' }, /secret/],
      [deck, { environment: 'API_TOKEN=q7Lm2Xv9Rt4K' }, /secret/],
      [deck, { action: ' ' }, /Name the action/],
      [viewer, production, /ROLE_ADMIN/],
      [prover, production, /verified proof/],
    ]) {
      expect((await sender.act(command(fields))).reason).toMatch(reason);
    }

    expect(server.commands.all()).toEqual([]);

    await deck.act(command(production));
    expect(JSON.stringify(server.commands.all())).toMatch(/"deploy"/);
  });
});

describe('a command on a plain broker', () => {
  it('is retried after its timeout, as a new event in the same thread', async () => {
    let ahead = 0;
    const options = { config: BROKER, now: () => Date.now() + ahead };
    const { server, deck, reaches } = await withBridge({ plainBroker: true }, options);
    const { id } = await deck.act(command());

    ahead = 61_000;
    await reaches(id, 'unacknowledged');
    await deck.act({ type: 'retry-command', taskId: id });
    await until(() => expect(server.sent.all()).toHaveLength(2));

    const [first, second] = server.sent.all().map(({ message }) => message);

    expect(second).toMatchObject({
      correlationId: first.correlationId,
      payload: first.payload,
      requiresAck: true,
    });
    expect(second.eventId).not.toBe(first.eventId);

    server.publish(events.followUp(second, 'command.ack'));
    await reaches(id, 'acknowledged');
  });

  it('for production is approved by its sender, so that no console asks again', async () => {
    const config = { ...BROKER, guardrails: { releaseOwners: ['release-owner'] } };
    const { deck } = await withBridge({ plainBroker: true }, { config });
    const { id } = await deck.act(
      command({ environment: 'production', typedTarget: 'production' }),
    );

    await deck.shows(id, { state: 'approved', ruling: { by: 'release-owner' } });
  });
});

describe('creating a record', () => {
  const create = { type: 'create-record', agentId: 'bridge' };

  it('makes one, however often it is asked, and does not yet link the agent', async () => {
    const { server, deck } = await withBridge();
    const [made, doubled] = await Promise.all([deck.act(create), deck.act(create)]);

    expect(server.directory.all()).toMatchObject([{ id: made.id, name: 'bridge' }]);
    expect(doubled.ok).toBe(false);
    expect(deck.agent('bridge').directory).toMatchObject({
      state: 'name-match',
      record: { id: made.id },
    });
  });

  it('looks first for one that someone else has just made', async () => {
    const { server, deck } = await withBridge();
    const { id } = server.directory.add({ name: 'Bridge' });

    expect((await deck.act(create)).reason).toContain(id);
    expect(server.directory.all()).toHaveLength(1);
  });

  it('finds its id when the reply was lost', async () => {
    const { server, deck } = await withBridge();
    server.loseReplies('POST /v1/Agent');

    expect(await deck.act(create)).toEqual({ ok: true, id: server.directory.all()[0]?.id });
  });

  it('gives the server’s reason for refusing', async () => {
    const { deck } = await withBridge({}, { account: VIEWER });

    expect(await deck.act(create)).toEqual({ ok: false, reason: 'Access denied (HTTP 403).' });
    expect(deck.agent('bridge').directory.state).toBe('needs-agent');
  });
});

describe('the bus', () => {
  it('carries a roll call', async () => {
    const { server, deck } = await withBridge();
    await deck.act({ type: 'roll-call' });

    expect((await server.sent.waitFor()).message.type).toBe('swarm.presence.rollcall');
  });

  it.each([
    ['/topic/workflow/nightly', {}, {}],
    ['/topic/workflow.nightly', { plainBroker: true }, BROKER],
  ])('follows %s across a break, until told to stop', async (topic, settings, config) => {
    const { server, deck } = await withBridge(settings, { config });
    const follow = (workflowId, on) =>
      deck.act({ type: 'follow-workflow', workflowId, follow: on });

    expect((await follow('#', true)).ok).toBe(false);

    await follow('nightly', true);
    expect(deck.status.followedWorkflows).toEqual(['nightly']);

    server.cut();
    await until(() => expect(deck.gaps).toHaveLength(1));
    await server.subscribed(topic);

    await follow('nightly', false);
    await until(() => expect(server.subscribers(topic)).toBe(0));
  });
});
