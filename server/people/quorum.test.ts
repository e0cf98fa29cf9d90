import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER, VIEWER } from '../../mock-server/index.ts';
import { policyFor } from '../../src/decisions/policy.ts';
import { guardrailsSchema } from '../../src/model/config.ts';
import { basic, heard, watched } from '../bus/testing/watched.ts';
import { teamServer } from './testing/teamServer.ts';

const PRODUCTION = { target: 'production' };

async function asked(environments: object, { environment = 'production', owner = 'nobody' } = {}) {
  const server = await teamServer({ guardrails: { environments } });
  const agent = await server.addAgent('shipper', owner);

  await agent.call('POST', 'v1/requests', { id: 'r', title: 'Ship', environment });
  return { ...server, read: async () => (await server.asOwner('GET', 'v1/requests/r')).body };
}

describe('the policy of an environment', () => {
  const guardrails = v.parse(guardrailsSchema, {
    releaseOwners: ['owen'],
    environments: {
      Production: { approvals: 2 },
      'prod-eu': { approvers: ['ada', 'bo'], passkey: true, selfApproval: true },
      staging: { approvers: ['Bo', 'cy'] },
      qa: { approvers: ['dee'] },
    },
  });

  it.each([
    [true, [], { approvals: 2, approvers: ['owen'], selfApproval: null }],
    [true, ['prod-us'], { approvals: 2, approvers: ['owen'], passkey: false }],
    [true, ['prod-eu'], { approvals: 1, approvers: ['ada', 'bo'], selfApproval: true }],
    [false, ['dev'], { approvals: 1, approvers: null, role: null, selfApproval: true }],
    [true, ['dev'], { approvals: 2, approvers: ['owen'] }],
    [true, ['prod-eu', 'staging'], { approvers: ['bo'], passkey: true }],
    [false, ['staging', 'qa'], { approvers: [] }],
  ])('for production %s in %j', (isProduction, names, expected) => {
    expect(policyFor(isProduction, guardrails, names)).toMatchObject(expected);
  });
});

describe('two approvals', () => {
  const TWO = { production: { approvals: 2 } };

  it('come from two people, on whatever devices, and never from the shared key', async () => {
    const server = await asked(TWO);
    expect(server.lines).toContainEqual(expect.stringMatching(/Nobody can yet approve production/));
    expect((await server.read()).record.quorum.warning).toMatch(/2 approvals, and nobody/);
    expect((await server.vote('r', PRODUCTION)).body.error).toMatch(/shared key/);

    const [ada, bo, phone] = [
      await server.join('ada', 'admin'),
      await server.join('bo', 'admin'),
      server.newBrowser(),
    ];
    await phone.accept((await ada.call('POST', 'v1/me/links')).body.link);

    const first = await Promise.all([ada.vote('r', PRODUCTION), phone.vote('r', PRODUCTION)]);
    expect(first.map(({ status }) => status).toSorted()).toEqual([200, 403]);
    expect(await server.read()).toMatchObject({
      state: 'pending',
      receipt: null,
      record: { quorum: { candidates: ['ada', 'bo'], warning: null } },
    });

    expect((await bo.vote('r', PRODUCTION)).body).toMatchObject({
      state: 'approved',
      approvers: ['ada', 'bo'],
      record: { ruling: { policy: { approvals: 2 } } },
    });
  });

  it('give way to one denial', async () => {
    const server = await asked(TWO);
    await (await server.join('ada', 'admin')).vote('r', PRODUCTION);

    const { body } = await (await server.join('cy', 'approver')).vote('r', { choice: 'deny' });
    expect(body).toMatchObject({ state: 'denied', approvers: [], decidedBy: 'cy' });
  });

  it.each([
    ['removed, even if the name comes back', 'DELETE', 'v1/people/ada'],
    ['no longer an admin', 'PUT', 'v1/people/ada/role'],
  ])('do not count someone who is %s', async (_name, method, route) => {
    const server = await asked(TWO);
    const [ada, bo] = [await server.join('ada', 'admin'), await server.join('bo', 'admin')];

    await ada.vote('r', PRODUCTION);
    await bo.call(method, route, { role: 'approver' });
    await server.invite('ada', 'admin');

    await expect
      .poll(async () => (await server.read()).record.votes, { timeout: 10_000 })
      .toEqual([]);
    expect((await bo.vote('r', PRODUCTION)).body).toMatchObject({
      state: 'pending',
      record: { remarks: [expect.stringContaining('ada no longer counts')] },
    });
  });
});

describe('the owner of the asking agent', () => {
  it.each([
    ['alone', {}, 'production', 0, 200],
    ['beside another admin', {}, 'production', 1, 403],
    ['where both are needed', { production: { approvals: 2 } }, 'production', 1, 200],
    ['with selfApproval', { production: { selfApproval: true } }, 'production', 1, 200],
    ['alone, with selfApproval off', { production: { selfApproval: false } }, 'production', 0, 403],
    ['outside production', {}, 'staging', 1, 200],
    ['where staging forbids it', { staging: { selfApproval: false } }, 'staging', 1, 403],
  ])('%s', async (_name, environments, environment, others, status) => {
    const server = await asked(environments, { environment, owner: 'Ada' });
    const ada = await server.join('ada', 'admin');
    if (others) await server.invite('bo', 'admin');

    expect((await ada.vote('r', PRODUCTION)).status).toBe(status);
  });

  it('stays barred when the token is removed', async () => {
    const server = await asked({}, { owner: 'ada' });
    const ada = await server.join('ada', 'admin');

    await server.invite('bo', 'admin');
    await ada.call('DELETE', 'v1/agent-tokens/shipper');

    expect((await ada.vote('r', PRODUCTION)).body.error).toMatch(/own the agent/);
  });
});

describe('the full key', () => {
  it.each([
    ['approves production while there is no named admin', {}, 'approver', 200],
    ['does not once there is one', {}, 'admin', 403],
    ['does if it is listed', { production: { approvers: ['owner'] } }, 'admin', 200],
  ])('%s', async (_name, environments, role, status) => {
    const server = await asked(environments);
    await server.invite('ada', role);

    expect((await server.vote('r', PRODUCTION)).status).toBe(status);
  });
});

describe('a person’s command for production', () => {
  it('waits for someone else, and is never sent if they deny it', async () => {
    const server = await teamServer({ bus: true });
    const [ada, bo] = [await server.join('ada', 'admin'), await server.join('bo', 'admin')];

    const command = {
      agentId: 'bridge',
      action: 'migrate',
      environment: 'prod',
      typedTarget: 'prod',
    };
    const send = async () => (await ada.call('POST', 'v1/commands', command)).body.waitsAs;
    const logged = async (id: string) => (await bo.call('GET', `v1/events/${id}`)).status;
    const [approved, denied] = [await send(), await send()];

    expect((await ada.vote(approved, { target: 'prod' })).status).toBe(403);
    expect(await logged(approved)).toBe(404);

    const { body } = await bo.vote(approved, { target: 'prod' });
    await bo.vote(denied, { choice: 'deny' });

    expect([await logged(approved), await logged(body.record.delivery.answerId)]).toEqual([
      200, 200,
    ]);
    expect(await logged(denied)).toBe(404);
    expect((await bo.call('GET', 'v1/requests')).body.items).toHaveLength(2);
  });
});

describe('on another bus', () => {
  const approvers = [RELEASE_OWNER.username, VIEWER.username];
  const onBroker = (environments: object) =>
    watched({ bus: { plainBroker: true }, guardrails: { environments } });

  it.each([{ approvals: 2 }, { passkey: true }, { approvers }, { selfApproval: false }])(
    'an unsigned approval does not meet %j',
    async (loki) => {
      const setup = await onBroker({ loki });
      const request = await heard(setup, events.deployRequest());
      await heard(
        setup,
        events.followUp(request, 'deploy.approved', { source: events.person(RELEASE_OWNER) }),
      );

      expect((await setup.server.call(`v1/requests/${request.eventId}`)).body).toMatchObject({
        state: 'pending',
        alarm: expect.stringContaining('unsigned approval of loki'),
      });
    },
  );

  it.each(['production', 'qa'])(
    'a command for %s is published only after the last approval',
    async (environment) => {
      const { bus, server } = await onBroker({ [environment]: { approvals: 2, approvers } });
      const command = {
        agentId: 'bridge',
        action: 'migrate',
        environment,
        typedTarget: environment,
      };

      const route = `v1/requests/${(await server.call('v1/commands', command)).body.waitsAs}`;
      const ballot = {
        choice: 'approve',
        revision: (await server.call(route)).body.revision,
        target: environment,
      };

      expect((await server.call(`${route}/votes`, ballot)).body.error).toMatch(/already approved/);
      expect(bus.sent.all()).toEqual([]);

      const { body } = await server.call(`${route}/votes`, ballot, basic(VIEWER));

      expect(body.approvers).toEqual(approvers);
      expect(bus.sent.all().map(({ message }) => message)).toMatchObject([
        { eventId: body.id, source: { agentId: RELEASE_OWNER.username } },
        { parentEventId: body.id, security: { signature: body.receipt } },
      ]);

      await heard({ bus, server }, events.deployRequest());
      expect((await server.call('v1/requests')).body.items).toHaveLength(2);
    },
  );
});
