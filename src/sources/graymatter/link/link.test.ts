import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { events, RELEASE_OWNER, VIEWER } from '../../../../mock-server/index.ts';
import { configFor, connect, connected, signIn, standIn, until } from '../testing/connecting.ts';
import { FIXED_TOPICS } from './subscriptions.ts';

const framesOf = (server, command) =>
  server.frames.all().filter((frame) => frame.command === command);
const causes = ({ status }) => status.problems.map(({ cause }) => cause);
const BROKER = { graymatter: { profile: 'broker' } };

async function serving(handle) {
  const server = createServer(async (request, response) => {
    const { headers = {}, body } = handle(JSON.parse((await readText(request)) || 'null'));
    response.writeHead(200, headers).end(JSON.stringify(body));
  });

  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());

  return `http://127.0.0.1:${server.address().port}/`;
}

describe('connecting', () => {
  it('subscribes once to each fixed topic, with the token, and loads the fleet', async () => {
    const server = await standIn({ requireSignIn: true, pageCap: 2 });
    const records = ['a', 'b', 'c', 'd', 'e'].map((name) => server.directory.add({ name }));

    server.register('codex-01', { metadata: { agentRecordId: records[4].id } });
    server.register('scout-01');
    server.directory.add({ name: 'scout-01', trashed: true });

    const deck = await connected(server);

    expect(framesOf(server, 'SUBSCRIBE').map(({ headers }) => headers.destination)).toEqual(
      FIXED_TOPICS,
    );
    expect(framesOf(server, 'CONNECT')[0].headers.Authorization).toBe(
      `Bearer ${server.tokenFor()}`,
    );
    expect(deck.agent('codex-01').directory.state).toBe('linked');
    expect(deck.agent('scout-01').directory.state).toBe('needs-agent');
    expect(deck.look().topologies.all()[0].nodes).toHaveLength(3);
    expect(deck.status.problems).toEqual([]);
    expect(deck.gaps).toEqual([]);
  });

  it('counts a bad frame and goes on', async () => {
    const server = await standIn();
    const deck = await connected(server);

    server.publish('{"token":"cut off', '/topic/agents');
    server.publish(events.heartbeat(events.agent('codex')));

    await until(() => expect(deck.agent('codex-01')?.presence).toBe('online'));
    expect(deck.refusals).toEqual(['bad-json']);
  });

  it('takes a bare presence:join, with no sender, as that agent being online', async () => {
    const server = await standIn();
    const deck = await connected(server);

    server.publish({ topic: 'presence:join', payload: { id: 'ide-7' } });
    await until(() => expect(deck.agent('ide-7')?.presence).toBe('online'));
  });

  it('reads the snapshot route where the registry’s own is missing', async () => {
    const server = await standIn();
    server.register('codex-01');
    server.failRoute('GET /v1/swarm-ops/agents', { status: 404 });

    expect((await connected(server)).agent('codex-01').presence).toBe('online');
  });

  it('does not judge agents by a directory that it was refused', async () => {
    const server = await standIn();
    server.register('scout-01');
    server.failRoute('GET /v1/Agent', { status: 403 });

    const deck = await connected(server);

    expect(deck.agent('scout-01').directory.state).toBe('unknown');
    expect(deck.status.problems).toMatchObject([
      { cause: expect.stringMatching(/directory.*403/), remedy: expect.stringMatching(/Sign in/) },
    ]);
  });

  it('says that the bus is unreachable, and keeps trying', async () => {
    const server = await standIn();
    await server.stop();

    const deck = await connect(server, { account: null });
    await until(() => expect(deck.status.state).toBe('down'));
    expect(causes(deck)).toEqual([expect.stringMatching(/unreachable/)]);

    await server.start();
    await deck.current();
    expect(causes(deck)).toEqual([]);
  });

  it('finds and skips a topic whose refusal does not name it', async () => {
    const server = await standIn({ refusedTopics: ['/topic/agent-commands'] });
    const deck = await connect(server);

    await until(() =>
      expect(causes(deck)).toEqual([expect.stringMatching(/agent-commands is not allowed/)]),
    );
    await deck.current();
    await until(() => expect(server.subscribers('/topic/team-progress')).toBe(1));

    expect(deck.status.blindSpots).toContainEqual(expect.stringMatching(/agent-commands/));
    expect(FIXED_TOPICS.filter((topic) => server.subscribers(topic) === 0)).toEqual([
      '/topic/agent-commands',
    ]);
  });
});

describe('after a break', () => {
  it('subscribes again, reloads, and marks the gap', async () => {
    const server = await standIn();
    const deck = await connected(server);

    server.register('late-01');
    server.cut();

    await until(() => expect(deck.agent('late-01')).toBeDefined());
    await until(() =>
      expect(FIXED_TOPICS.map(server.subscribers)).toEqual(FIXED_TOPICS.map(() => 1)),
    );

    expect(deck.gaps).toHaveLength(1);
    expect(deck.gaps[0].to).toBeGreaterThan(deck.gaps[0].from);
  });

  it('asks for a sign-in when its token is no longer good', async () => {
    const server = await standIn();
    const deck = await connected(server);

    server.revokeTokens();
    server.cut();

    await until(() => expect(deck.status.state).toBe('sign-in'));
    expect(deck.status.problems[0].remedy).toBe('Sign in again.');
  });

  it('doubts a half-open socket at once on waking, and catches up', async () => {
    const server = await standIn();
    const deck = await connected(server);

    server.stall();
    server.register('late-01');
    deck.connection.wake();
    expect(deck.status.state).toBe('connecting');

    server.heal();
    await deck.current();

    expect(deck.agent('late-01')).toBeDefined();
    await until(() => expect(server.subscribers('/topic/agents')).toBe(1));
  });

  it('restores from its journal, and marks the time since as a gap', async () => {
    const server = await standIn();
    const first = await connected(server);
    const { correlationId } = server.publish(events.deployRequest());

    await first.shows(correlationId, { open: true });
    first.connection.close();

    const second = await connected(server, { restore: first.journal });

    expect(second.decision(correlationId)).toEqual(first.decision(correlationId));
    expect(second.gaps).toMatchObject([{ from: first.journal.at(-1).at }]);
  });
});

describe('a page with no server', () => {
  it('says that it listens alone, and how to change that', async () => {
    const { status } = await connected(await standIn());
    expect(status.blindSpots).toEqual([
      expect.stringMatching(/listens alone.*Serve it with swarmdeck/),
    ]);
  });
});

describe('signing in', () => {
  it('takes the person’s roles from the token, and reports a refusal', async () => {
    const config = configFor(await standIn());

    expect((await signIn(config, VIEWER)).credential.identity).toMatchObject({
      username: 'viewer',
      principalId: VIEWER.id,
      roles: ['ROLE_USER'],
    });

    expect(await signIn(config, { ...VIEWER, password: 'wrong' })).toEqual({
      ok: false,
      reason: 'Bad credentials (HTTP 401).',
    });
  });

  it.each([
    [{ body: { data: { jwtSession: 'opaque' } } }, []],
    [{ headers: { authorization: 'Bearer opaque' }, body: {} }, []],
    [
      { body: { jwt: 'opaque', authenticatedPrincipal: { roleList: [{ roleName: 'OWNER' }] } } },
      ['OWNER'],
    ],
  ])('finds the token in %j', async (reply, roles) => {
    const { credential } = await signIn(
      { graymatter: { rest: await serving(() => reply) } },
      VIEWER,
    );

    expect(credential).toMatchObject({ secret: 'opaque', identity: { username: 'viewer', roles } });
  });
});

describe('a plain broker', () => {
  it('takes a login and a passcode, and is asked for no REST', async () => {
    const server = await standIn({ plainBroker: true, requireSignIn: true });
    const refused = await signIn(configFor(server, BROKER), { ...VIEWER, password: 'wrong' });

    expect(refused.reason).toMatch(/Access refused/);

    const deck = await connected(server, { config: BROKER });
    const { username: login, password: passcode } = RELEASE_OWNER;

    expect(framesOf(server, 'CONNECT').at(-1).headers).toMatchObject({ login, passcode });
    expect(deck.status.offers).not.toContain('open-approval');
    expect(server.requests.all()).toEqual([]);
  });

  it('asks for a sign-in when it lets nobody in without one', async () => {
    const server = await standIn({ plainBroker: true, requireSignIn: true });
    const deck = await connect(server, { config: BROKER, account: null });

    await until(() => expect(deck.status.state).toBe('sign-in'));
  });

  it('moves to the next node when one dies', async () => {
    const [first, second] = [
      await standIn({ plainBroker: true }),
      await standIn({ plainBroker: true }),
    ];
    const config = { graymatter: { profile: 'broker', sockets: [first.wsUrl, second.wsUrl] } };
    const deck = await connected(first, { config });

    await first.stop();
    await second.subscribed();
    second.publish(events.heartbeat(events.agent('codex')));

    await until(() => expect(deck.agent('codex-01')?.presence).toBe('online'));
  });
});
