import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER, VIEWER } from '../../../mock-server/index.ts';
import { readReceipt } from '../../../src/protocol/receipt.ts';
import { until } from '../../testing/requests.ts';
import { basic, bearer, heard, watched } from '../testing/watched.ts';

const TARGET = 'shop.acme.example';
const production = (fields = {}) => events.deployRequest({ environment: 'production', ...fields });
const broker = { bus: { plainBroker: true }, guardrails: { releaseOwners: ['release-owner'] } };
const answersOn = (bus) => bus.sent.all().filter(({ message }) => message.parentEventId);

async function asked(world, request) {
  await heard(world, request);
  return world.server.sees(request.eventId);
}

describe('a vote on a request from an outside bus', () => {
  it.each([
    ['ValkyrAI', {}, '/app/chat'],
    ['a broker', broker, '/topic/agent-commands'],
  ])('is published once on %s, as the person, with a receipt', async (_, settings, destination) => {
    const world = await watched(settings);
    const { bus, server } = world;
    const request = production();
    const record = await asked(world, request);

    const replies = await Promise.all([
      server.vote(record, { choice: 'approve', target: TARGET }),
      server.vote(record, { choice: 'approve', target: TARGET }),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);

    await server.sees(record.id, { state: 'approved', delivery: { state: 'sent' }, alarms: [] });
    expect(answersOn(bus)).toMatchObject([
      {
        destination,
        username: 'release-owner',
        message: {
          type: 'swarm.deploy.approved',
          parentEventId: request.eventId,
          correlationId: request.correlationId,
          source: { agentType: 'human', agentId: 'release-owner' },
          security: { productionAllowed: true },
        },
      },
    ]);

    const { keys } = (await server.call('.well-known/jwks.json')).body;
    expect(
      await readReceipt(answersOn(bus)[0].message.security.signature, [keys[0].x]),
    ).toMatchObject({
      sub: record.id,
      state: 'approved',
      approvers: ['release-owner'],
    });
  });

  it('can be revoked, which goes out as a denial with a receipt of its own', async () => {
    const world = await watched();
    const { bus, server } = world;
    const record = await asked(world, events.deployRequest());

    await server.vote(record, { choice: 'approve' });
    await server.call(`v1/requests/${record.id}/revocation`, { reason: 'Wrong commit' });

    const { revocation } = await server.sees(record.id, {
      state: 'revoked',
      delivery: { state: 'sent' },
    });
    expect(answersOn(bus)[1].message).toMatchObject({
      type: 'swarm.deploy.denied',
      payload: { data: { reason: 'Wrong commit' } },
      security: { signature: revocation.receipt },
    });
  });

  it('takes a typed name with no sign-in, for all but production', async () => {
    const world = await watched();
    const [qa, live] = [
      await asked(world, events.deployRequest()),
      await asked(world, production()),
    ];
    const ballot = { choice: 'approve', name: 'Ada', target: TARGET };

    expect((await world.server.vote(qa, ballot, {})).body).toMatchObject({ approvers: ['Ada'] });
    expect(await world.server.vote(live, ballot, {})).toMatchObject({ status: 403 });
  });

  it('is refused for a wrong sign-in or one without the role, and nothing is sent', async () => {
    const world = await watched();
    const { bus, server } = world;
    const record = await asked(world, production());
    const ballot = { choice: 'approve', target: TARGET };
    const forged = bus.tokenFor().replace(/[^.]+$/, 'made-up');

    expect((await server.vote(record, ballot, bearer(forged))).body.error).toMatch(
      /refused your sign-in/,
    );
    expect((await server.vote(record, ballot, bearer(bus.tokenFor(VIEWER)))).body.error).toMatch(
      /ROLE_ADMIN/,
    );
    expect((await server.vote(record, ballot, basic(RELEASE_OWNER))).body.error).toMatch(/Bearer/);

    expect(answersOn(bus)).toEqual([]);
    await server.sees(record.id, { state: 'pending', votes: [] });
  });

  it('counts the name and roles that ValkyrAI gave with a token that states none', async () => {
    const world = await watched({ bus: { checksSignIn: false } });
    const { bus, server } = world;
    const record = await asked(world, production());
    const approve = () =>
      server.vote(record, { choice: 'approve', target: TARGET }, bearer('opaque'));

    expect((await approve()).status).toBe(403);

    const body = {
      token: 'opaque',
      authenticatedPrincipal: { roleList: [{ roleName: 'ROLE_ADMIN' }] },
    };
    bus.failRoute('POST /v1/auth/login', { status: 200, body });

    const reply = await server.call('proxy/graymatter/v1/auth/login', {
      username: 'ada',
      password: 'x',
    });
    await server.restart();

    expect(reply.body).toEqual(body);
    expect((await approve()).body).toMatchObject({ state: 'approved', approvers: ['ada'] });
  });

  it('does not take a name as proven by a broker that lets any login in', async () => {
    const world = await watched({ ...broker, bus: { plainBroker: true, checksSignIn: false } });
    const record = await asked(world, production());
    const impostor = basic({ username: 'release-owner', password: 'a guess' });

    expect(
      await world.server.vote(record, { choice: 'approve', target: TARGET }, impostor),
    ).toMatchObject({
      status: 403,
    });
  });

  it('stands when the bus will not take it, and is sent again as the same answer', async () => {
    const world = await watched();
    const { bus, server } = world;
    const record = await asked(world, events.deployRequest());

    bus.configure({ refusesSends: true });
    await server.vote(record, { choice: 'deny', reason: 'Not now' });
    const { delivery } = await server.sees(record.id, {
      state: 'denied',
      delivery: { state: 'refused' },
    });

    bus.configure({ refusesSends: false });
    await server.call(`v1/requests/${record.id}/resend`, {});

    await server.sees(record.id, { delivery: { state: 'sent' } });
    expect(answersOn(bus)).toMatchObject([{ message: { eventId: delivery.answerId } }]);
  });
});

describe('what others publish', () => {
  it('never approves production unsigned, or a request of their own', async () => {
    const world = await watched(broker);
    const [first, second] = [production(), production()];
    const self = { ...second.source, agentType: 'human' };

    await heard(
      world,
      first,
      second,
      events.approval(first),
      events.approval(second, { source: self }),
    );

    await world.server.sees(first.eventId, {
      state: 'pending',
      alarms: [{ cause: 'claimed-approval' }],
    });
    await world.server.sees(second.eventId, {
      state: 'pending',
      alarms: [{ cause: 'self-approval' }],
    });
  });

  it('is applied when its parent comes, even after a restart', async () => {
    const world = await watched();
    const request = events.deployRequest();
    const denial = events.denial(request);
    const start = events.followUp(denial, 'deploy.started');

    await heard(world, denial, start);
    await world.server.restart();
    await heard(world, request);

    await world.server.sees(request.eventId, {
      state: 'denied',
      alarms: [{ cause: 'after-denial' }],
    });
  });

  it('cannot hide a barred agent behind its instance', async () => {
    const world = await watched();
    const request = production({ target: { instanceId: 'worker-7' } });

    await heard(
      world,
      events.heartbeat(events.agent('valklaw', { instanceId: 'worker-7' })),
      request,
    );
    await world.server.sees(request.eventId, { state: 'violation' });
  });

  it('is timed by its arrival, unless the clock is held', async () => {
    const slow = events.deployRequest({ at: Date.now() - 6 * 60_000 });

    for (const [now, state] of [
      [undefined, 'pending'],
      [Date.now(), 'expired'],
    ]) {
      const world = await watched(now ? { now } : {});

      await heard(world, slow);
      await world.server.sees(slow.eventId, { state });
    }
  });

  it('shows as a notice if it asks for something and cannot be read', async () => {
    const { bus, server } = await watched();

    bus.publish(JSON.stringify(production()).replace('300000', 'NaN'), '/topic/agent-commands');
    await until(async () =>
      expect(await server.records()).toMatchObject([
        { kind: 'notice', topic: '/topic/agent-commands' },
      ]),
    );
  });
});
