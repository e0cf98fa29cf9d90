import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@stomp/stompjs';
import { WebSocket } from 'ws';
import { events } from '../mock-server/index.ts';
import { freePorts } from '../server/testing/ports.ts';
import { databaseAt, POSTGRES, startPostgres } from '../server/testing/postgres.ts';
import { agentAt, ownerAt } from './support/api.ts';
import { launch, scratchHome } from './support/command.ts';
import { expect, test } from './support/index.ts';
import { NGINX, startNginx } from './support/nginx.ts';
import { needProgram } from './support/programs.ts';

needProgram('PostgreSQL', POSTGRES);
needProgram('nginx', NGINX);

const SECRET = 'only-for-this-test-and-long-enough';
const TOPIC = '/topic/git-activity';

/** Repeats a call that a fault cut short, as a client would. */
async function untilAnswered<Reply extends { status: number }>(call: () => Promise<Reply>) {
  for (;;) {
    const reply = await call().catch(() => undefined);
    if (reply && reply.status < 500) return reply;

    await sleep(50);
  }
}

/** A subscriber that comes back by itself, and goes on from the last message that it got. */
function follow(url: string, token: string) {
  const ids: string[] = [];
  let since = '0';

  const client = new Client({
    webSocketFactory: () => new WebSocket(`${url}swarm`, 'v12.stomp').on('error', () => {}),
    connectHeaders: { passcode: token },
    reconnectDelay: 50,
    onConnect: () => client.subscribe(TOPIC, take, { since }),
  });

  function take({ body, headers }) {
    ids.push(JSON.parse(body).eventId);
    since = headers.seq;
  }

  client.activate();
  return { ids, close: () => client.deactivate({ force: true }) };
}

test('two servers lose and double nothing while each is killed and PostgreSQL crashes', {
  tag: '@soak',
}, async ({ keep }) => {
  test.slow();

  const [home, postgres] = await Promise.all([keep(scratchHome()), keep(startPostgres())]);
  const [front, ...ports] = await freePorts(3);
  const url = `http://127.0.0.1:${front}/`;
  const database = ['--database', await databaseAt(postgres.url, 'deck')];
  const shell = { ...home, env: { ...home.env, SWARMDECK_SECRET: SECRET } };
  const admin = async (...args) =>
    JSON.parse((await launch([...args, ...database, '--json'], shell).ended).stdout);

  async function start(index: number) {
    const flags = [
      '--port',
      `${ports[index]}`,
      '--data-dir',
      `server-${index}`,
      '--public-url',
      url,
    ];
    const server = await keep(
      launch(['--bus', '--log-format', 'json', ...flags, ...database], shell),
    );

    await untilAnswered(() => fetch(`http://127.0.0.1:${ports[index]}/healthz`));
    return server;
  }

  const servers = await Promise.all([start(0), start(1)]);

  await keep(
    startNginx('nginx-two-servers.conf', front, {
      ' ssl;': ';',
      '10.0.0.11:4747': `127.0.0.1:${ports[0]}`,
      '10.0.0.12:4747': `127.0.0.1:${ports[1]}`,
    }),
  );

  const [{ token }, { link }] = await Promise.all([admin('agents', 'add', 'load'), admin('open')]);
  const { search, searchParams } = new URL(link);
  const [owner, post] = [ownerAt(link), agentAt(url, token)];
  const direct = ports.map((port) => ownerAt(`http://127.0.0.1:${port}/${search}`));

  const signedIn = await fetch(`http://127.0.0.1:${ports[0]}/${search}`, { redirect: 'manual' });
  const headers = { cookie: signedIn.headers.getSetCookie()[0].split(';')[0] };
  expect((await fetch(`http://127.0.0.1:${ports[1]}/config.json`, { headers })).status).toBe(200);

  const ask = ['ask', '--id', 'deploy', '--', 'sh', '-c', 'echo once >> ran'];
  const env = { ...home.env, SWARMDECK_URL: url, SWARMDECK_TOKEN: token };
  const asker = await keep(launch(ask, { cwd: home.path, env }));
  await asker.id();

  const subscriber = await keep(follow(url, token));
  const stored: string[] = [];
  const races: { id: string; acknowledged: string[] }[] = [];
  let isLoading = true;

  async function publish() {
    while (isLoading) {
      const event = events.event('git.commit', { agentId: 'load' });

      expect((await untilAnswered(() => post('v1/events', event))).status).toBe(202);
      stored.push(event.eventId);
      await sleep(10);
    }
  }

  /** One server is told to approve, and the other to deny. Neither vote is repeated. */
  async function race() {
    while (isLoading) {
      const id = `race-${races.length}`;

      await untilAnswered(() => post('v1/requests', { id, title: id }));
      const { revision } = await untilAnswered(() => owner.read(id));

      const replies = await Promise.all(
        ['approve', 'deny'].map((choice, index) =>
          direct[index].call(`v1/requests/${id}/votes`, { choice, revision }).catch(() => ({})),
        ),
      );

      const acknowledged = ['approved', 'denied'].filter(
        (_, index) => replies[index].status === 200,
      );
      races.push({ id, acknowledged });
      await sleep(20);
    }
  }

  async function underLoad() {
    const [events, votes] = [stored.length, races.length];
    await expect
      .poll(() => stored.length > events + 20 && races.length > votes + 3, { intervals: [20] })
      .toBe(true);
  }

  const load = Promise.all([publish(), publish(), race()]);
  let logs = '';

  for (const index of [0, 1]) {
    await underLoad();
    logs += (await servers[index].stop('SIGKILL')).stdout.replace(/[^\n]*$/, '');
    await underLoad();
    servers[index] = await start(index);
  }

  await underLoad();
  await postgres.crash();
  expect((await fetch(`${url}healthz`)).status).toBe(503);
  await postgres.start();
  await underLoad();

  expect(existsSync(join(home.path, 'ran'))).toBe(false);
  expect((await owner.vote('deploy')).status).toBe(200);

  const stopped = await servers[0].stop('SIGTERM');
  expect(stopped).toMatchObject({ status: 0, stderr: '' });
  await underLoad();

  isLoading = false;
  await load;

  expect((await asker.ended).status).toBe(0);
  expect(readFileSync(join(home.path, 'ran'), 'utf8')).toBe('once\n');

  await expect.poll(() => subscriber.ids.length).toBeGreaterThanOrEqual(stored.length);
  expect(subscriber.ids.toSorted()).toEqual(stored.toSorted());

  for (const { id, acknowledged } of races) {
    const { state, record } = await owner.read(id);

    expect([[], [state]], id).toContainEqual(acknowledged);
    expect(record.votes.length, id).toBeLessThanOrEqual(1);
  }

  expect(new Set(races.flatMap(({ acknowledged }) => acknowledged)).size).toBe(2);

  logs += stopped.stdout;
  const lines = logs
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  expect(lines).toContainEqual(expect.objectContaining({ message: `Swarmdeck ready at ${url}` }));
  expect(lines).toContainEqual(
    expect.objectContaining({ route: '/v1/events', caller: 'agent load' }),
  );
  expect(lines.filter(({ status, stack }) => status === 500 || stack)).toEqual([]);
  for (const secret of [SECRET, token, searchParams.get('key')]) expect(logs).not.toContain(secret);
});

test('a backup restores, moves to PostgreSQL, and is backed up and restored from there', async ({
  keep,
}) => {
  test.slow();

  const [home, postgres] = await Promise.all([keep(scratchHome()), keep(startPostgres())]);
  const first = ['--database', await databaseAt(postgres.url, 'first')];
  const second = ['--database', await databaseAt(postgres.url, 'second')];
  const run = (...args) => launch(args, home).ended;

  async function serve(...flags) {
    const server = await keep(launch(['--bus', '--port', '0', ...flags], home));
    return { ...server, url: await server.ready() };
  }

  const original = await serve('--data-dir', 'original');
  const { token } = await ownerAt(original.url).call('v1/agent-tokens', { name: 'shipper' });
  const command = 'PGPASSWORD=Tr0ub4dor psql';

  for (const id of ['open', 'ruled']) {
    await agentAt(original.url, token)('v1/requests', { id, title: `Migrate ${id}`, command });
  }

  await agentAt(original.url, token)(
    'v1/events',
    events.event('git.commit', { agentId: 'shipper' }, { eventId: 'e1' }),
  );
  const { receipt } = await ownerAt(original.url).vote('ruled', { choice: 'deny' });

  /** Under the first access key and the first token. */
  async function expectAllAt(...flags) {
    const server = await serve(...flags);
    const owner = ownerAt(new URL(new URL(original.url).search, server.url).href);

    expect((await owner.call('v1/requests')).items).toHaveLength(2);
    expect(await owner.read('ruled')).toMatchObject({ state: 'denied', receipt });
    expect(await owner.call('v1/events/e1')).toMatchObject({ eventId: 'e1' });
    expect(JSON.stringify(await owner.call('v1/requests/open/reveal', {}))).toContain(command);
    expect(
      await agentAt(server.url, token)('v1/requests', {
        id: 'open',
        title: 'Migrate open',
        command,
      }),
    ).toMatchObject({ status: 200 });

    await server.stop('SIGTERM');
  }

  expect((await run('backup', 'monday', '--data-dir', 'original')).status).toBe(0);
  expect((await run('move', '--data-dir', 'original', ...first)).stderr).toContain(
    'Stop the server',
  );
  await expectAllAt('--data-dir', 'monday');

  expect((await run('move', '--data-dir', 'monday', ...first)).status).toBe(0);

  Object.assign(home.env, {
    SWARMDECK_SECRET: readFileSync(join(home.path, 'monday/secret'), 'utf8'),
  });

  expect((await run('backup', 'tuesday', ...first)).status).toBe(0);
  expect(existsSync(join(home.path, 'tuesday/secret'))).toBe(false);
  expect((await run('move', '--data-dir', 'tuesday', ...first)).stderr).toContain('used already');
  expect((await run('move', '--data-dir', 'tuesday', ...second)).status).toBe(0);
  await expectAllAt(...second);

  // A folder that was moved, or that a server on PostgreSQL ran on, is never taken for the data.
  await (await serve('--data-dir', 'second-machine', ...first)).stop('SIGTERM');

  for (const args of [
    ['agents', 'remove', 'shipper', '--data-dir', 'monday'],
    ['--bus', '--port', '0', '--data-dir', 'monday'],
    ['people', 'list', '--data-dir', 'second-machine'],
  ]) {
    expect(await run(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('keeps its data in PostgreSQL'),
    });
  }

  // A backup is left as it was, and can be restored again.
  await expectAllAt('--data-dir', 'tuesday');
});
