import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER, VIEWER } from '../../mock-server/index.ts';
import { named } from '../bus/answer.ts';
import { basic, bearer, entriesOf, heard, openPage, watched } from '../bus/testing/watched.ts';
import { until } from '../testing/requests.ts';

const command = (fields = {}) => ({ agentId: 'bridge', action: 'migrate', ...fields });
const production = (environment = 'production-eu') =>
  command({ environment, typedTarget: environment });

describe('a command on a broker', () => {
  const onBroker = (settings) => watched({ bus: { plainBroker: true }, ...settings });
  const owners = { guardrails: { releaseOwners: [RELEASE_OWNER.username] } };

  it('is published under the person’s name, and is no request', async () => {
    const { bus, server } = await onBroker();
    const { body } = await server.call('v1/commands', command({ environment: 'qa' }));

    expect(bus.sent.all().map(({ message }) => message)).toMatchObject([
      { eventId: body.id, correlationId: body.thread, source: { agentId: RELEASE_OWNER.username } },
    ]);
    expect(await server.records()).toEqual([]);
  });

  it.each(['production-eu', 'prod-b'])(
    'for %s is not sent until the policy is met',
    async (name) => {
      const { bus, server } = await onBroker(owners);

      const untyped = await server.call('v1/commands', command({ environment: name }));
      const stranger = await server.call('v1/commands', production(name), basic(VIEWER));

      expect([untyped, stranger]).toMatchObject([
        { status: 403, body: { error: expect.stringContaining(`Type ${name}`) } },
        { status: 403, body: { error: expect.stringContaining('release owner') } },
      ]);
      expect(bus.sent.all()).toEqual([]);
    },
  );

  it('for production is a request with that person’s vote, and runs without an alarm', async () => {
    const setup = await onBroker(owners);
    const { bus, server } = setup;

    await server.call('v1/commands', production());
    const [sent, answer] = bus.sent.all().map(({ message }) => message);

    await heard(setup, events.followUp(sent, 'task.started', { source: sent.target }));

    expect(await server.records()).toMatchObject([
      {
        state: 'approved',
        ruling: {
          by: RELEASE_OWNER.username,
          basis: 'verified',
          receipt: answer.security.signature,
        },
        outcome: { status: 'started' },
        alarms: [],
      },
    ]);
  });

  it('from a page goes through the server, and comes back as its task', async () => {
    const { server } = await onBroker(owners);
    const { username, password: secret } = RELEASE_OWNER;
    const page = await openPage(server, { credential: { identity: named(username), secret } });
    const draft = { instruction: '', host: '', timeoutMs: 60_000, name: '', ...production() };

    await page.isLive();
    const { id } = await page.connection.act({ type: 'send-command', command: draft });

    await until(() => expect(page.look().tasks.get(`graymatter:${id}`).command.state).toBe('sent'));
    expect(await server.records()).toMatchObject([{ thread: id, ruling: { basis: 'verified' } }]);
  });

  it('knows a barred agent by its instance', async () => {
    const setup = await onBroker(owners);
    await heard(
      setup,
      events.deployRequest({ source: { agentId: 'valklaw', instanceId: 'bridge' } }),
    );

    expect((await setup.server.call('v1/commands', production())).body.error).toMatch(/never act/);
  });

  it('that is denied is marked in the log only for the denial that is the ruling', async () => {
    const setup = await onBroker();
    const request = await heard(setup, events.deployRequest());
    const denial = () =>
      events.followUp(request, 'deploy.denied', { source: events.person(VIEWER) });

    await heard(setup, denial(), denial());
    const logged = JSON.stringify(await entriesOf(setup.server));

    expect(logged.match(/"ruling"/g)).toHaveLength(1);
  });
});

describe('a command through ValkyrAI', () => {
  it('for production is recorded, and then posted under the person’s sign-in', async () => {
    const { bus, server } = await watched();
    bus.register('bridge');

    const refused = await server.call('v1/commands', production(), bearer(bus.tokenFor(VIEWER)));
    const { body } = await server.call('v1/commands', production());

    expect(refused.status).toBe(403);
    expect(bus.commands.all()).toHaveLength(1);

    await until(async () =>
      expect(await server.records()).toMatchObject([
        { state: 'approved', delivery: { state: 'accepted' }, related: { thread: body.thread } },
      ]),
    );
  });

  it('that is rejected leaves no approval to be used', async () => {
    const { server } = await watched();

    expect((await server.call('v1/commands', production())).status).toBe(409);
    expect(await server.records()).toMatchObject([
      { state: 'revoked', revocation: { reason: expect.stringMatching(/not sent/) } },
    ]);
  });
});
