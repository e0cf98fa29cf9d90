import { expect, test, vi } from 'vitest';
import { RELEASE_OWNER, startDaemon, startGrayMatter, VIEWER } from '../../mock-server/index.ts';
import { signingKeyOf } from '../../src/protocol/agentToken.ts';
import { readReceipt } from '../../src/protocol/receipt.ts';
import { contentDigest } from '../../src/protocol/receiptClaims.ts';
import { decodeFrame } from '../../src/sources/graymatter/decode/frame.ts';
import { RATE_LIMIT } from '../access/agentAccess.ts';
import { agentServer } from '../agents/testing/agentServer.ts';
import { storedText } from '../testing/database.ts';
import { keep } from '../testing/scratch.ts';

const DEPLOY = { title: 'Ship 4.15', command: ['./deploy.sh'], environment: 'staging' };
const WITH_SECRET = { title: 'Migrate', command: 'psql postgres://app:Tr0ub4dor-3x@db/app' };

async function setUp(options?) {
  const server = await agentServer(options);
  const { token, call } = await server.addAgent('shipper');
  const ask = (body) => call('POST', 'v1/requests', body);
  const report = (body) => call('POST', 'v1/requests/r1/outcome', body);
  const record = async () => (await server.asOwner('GET', 'v1/requests/r1')).body.record;

  return { server, token, call, ask, report, record };
}

test('a waiting asker gets a receipt for exactly what it sent', async () => {
  const { server, token, call, ask, record } = await setUp();

  const asked = await ask({ ...WITH_SECRET, id: 'r1', salt: 'pepper-and-salt', reason: null });
  expect(asked).toMatchObject({ status: 201, body: { state: 'pending', receipt: null } });

  const waiting = call('GET', 'v1/requests/r1?wait=50');
  await server.vote('r1');
  const { body } = await waiting;

  expect(await readReceipt(body.receipt, [signingKeyOf(token)])).toMatchObject({
    sub: 'r1',
    state: 'approved',
    approvers: ['owner'],
    digest: contentDigest(WITH_SECRET, 'pepper-and-salt'),
  });
  await expect
    .poll(async () => (await record()).delivery.state, { timeout: 20_000 })
    .toBe('accepted');
});

test('a secret is masked, can be revealed while open, and never reaches the disk', async () => {
  const { server, ask, record } = await setUp();
  await ask({ ...WITH_SECRET, id: 'r1', salt: 'pepper-and-salt' });

  expect(JSON.stringify(await record())).not.toContain('Tr0ub4dor');
  expect((await server.asOwner('POST', 'v1/requests/r1/reveal')).body.exhibits[0].text).toBe(
    WITH_SECRET.command,
  );

  const stored = await storedText(server.dataDir);
  expect(stored).toContain('Migrate');
  expect(stored).not.toMatch(/Tr0ub4dor|pepper-and-salt/);
});

test('an id is repeatable only by its token and with its content, to the last digit', async () => {
  const { server, ask, record } = await setUp();
  const other = await server.addAgent('other');
  const body = (row, password) =>
    `{"id":"r1","title":"Drop","data":{"row":${row},"password":"${password}"}}`;

  const statuses = [
    await ask(body('9007199254740993', 'first-one')),
    await ask(body('9007199254740993', 'first-one')),
    await ask(body('9007199254740992', 'first-one')),
    await ask(body('9007199254740993', 'other-one')),
    await other.call('POST', 'v1/requests', body('9007199254740993', 'first-one')),
    await other.call('GET', 'v1/requests/r1'),
    await other.call('DELETE', 'v1/requests/r1'),
    await other.call('POST', 'v1/requests/r1/outcome', { status: 'failed' }),
    await server.vote('r1', { choice: 'deny' }),
    await ask(body('9007199254740993', 'first-one')),
    await ask(body('9007199254740993', 'other-one')),
  ].map(({ status }) => status);

  expect(statuses).toEqual([201, 200, 409, 409, 409, 404, 404, 404, 200, 200, 409]);
  expect((await record()).card.exhibits[0].text).toContain('9007199254740993');
});

test('an approval covers one run, which only the same attempt may claim again', async () => {
  const { server, ask, report } = await setUp();
  await ask({ ...DEPLOY, id: 'r1' });

  expect((await report({ status: 'started', attempt: 'early' })).status).toBe(409);
  await server.vote('r1');

  const attempts = ['a', 'b', 'c', 'd'];
  const claims = await Promise.all(
    attempts.map((attempt) => report({ status: 'started', attempt })),
  );
  expect(claims.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);

  const attempt = attempts[claims.findIndex(({ status }) => status === 200)];
  expect((await report({ status: 'started', attempt })).status).toBe(200);
  expect((await report({ status: 'started' })).status).toBe(409);
  expect((await report({ status: 'failed', attempt: 'early' })).status).toBe(409);
  expect((await report({ status: 'completed', attempt })).body.outcome).toBe('completed');
  expect((await report({ status: 'started', attempt })).status).toBe(409);
});

test('a revoked approval cannot be claimed, and a run in spite of it sounds an alarm', async () => {
  const { server, ask, report } = await setUp();
  await ask({ ...DEPLOY, id: 'r1' });
  await server.vote('r1');
  await server.asOwner('POST', 'v1/requests/r1/revocation', {});

  expect((await report({ status: 'started' })).status).toBe(409);
  expect((await report({ status: 'completed' })).body.alarm).toContain('revoked');
});

test.each(['production', 'eu-live', '', 'none'])('a deploy to "%s" is production', async (name) => {
  const { server, ask } = await setUp();
  await ask({ ...DEPLOY, id: 'r1', environment: name, target: 'web-1' });

  expect((await server.vote('r1')).status).toBe(403);
  expect((await server.vote('r1', { target: 'web-1' })).body.state).toBe('approved');
});

test('beside an outside bus, a person votes under their sign-in to it, if they send one', async () => {
  const bus = await keep(startGrayMatter());
  const { server, ask } = await setUp({ graymatter: bus.url });
  const { revision } = (await ask({ ...DEPLOY, id: 'r1', environment: 'prod' })).body;

  async function voteAs(account) {
    const login = { method: 'POST', body: JSON.stringify(account) };
    const { token } = await (await fetch(`${bus.url}/v1/auth/login`, login)).json();

    const response = await fetch(server.at('v1/requests/r1/votes'), {
      method: 'POST',
      headers: { 'swarmdeck-bus-authorization': `Bearer ${token}` },
      body: JSON.stringify({ choice: 'approve', revision, target: 'prod' }),
    });

    return response.json();
  }

  expect((await voteAs(VIEWER)).error).toContain('ROLE_ADMIN');
  expect((await voteAs(RELEASE_OWNER)).approvers).toEqual([RELEASE_OWNER.username]);
});

test('a server on which nobody could answer refuses to be asked', async () => {
  const { url } = await keep(startDaemon());
  const { ask } = await setUp({ bus: false, swarmd: url });

  expect(await ask(DEPLOY)).toEqual({
    status: 403,
    body: { error: expect.stringContaining('--bus') },
  });
});

test('an agent token in a request is masked', async () => {
  const { token, ask, record } = await setUp();
  await ask({ id: 'r1', title: 'Echo', command: ['echo', token] });

  expect(JSON.stringify(await record())).not.toContain(token.slice(4, 44));
});

test('data cannot replace or hide the fields of its request', async () => {
  const { ask, record } = await setUp();
  const data = { command: 'ls', target: 'harmless', title: 'Nothing', rows: 3 };
  await ask({ ...DEPLOY, id: 'r1', target: 'web-1', data });

  const { card, proposal } = await record();
  expect([card.title, proposal.terms.host]).toEqual(['Ship 4.15', 'web-1']);
  expect(card.exhibits[0].text).toBe('./deploy.sh');
  expect(JSON.parse(card.exhibits[1].text)).toEqual({
    rows: 3,
    data: { command: 'ls', target: 'harmless', title: 'Nothing' },
  });
});

test('a question takes a reply, and a permission can be handed back', async () => {
  const { server, ask, record } = await setUp();
  const facts = { tool: 'Bash', folder: '/srv/app', prompt: 'Tidy up' };

  await ask({ id: 'q', kind: 'question', title: 'Which region?' });
  expect((await server.vote('q')).status).toBe(403);
  expect((await server.vote('q', { choice: 'reply', reason: 'eu' })).body).toMatchObject({
    state: 'answered',
    reason: 'eu',
  });

  await ask({ id: 'r1', kind: 'permission', title: 'Run Bash', data: { command: 'rm x' }, facts });
  const { card } = await record();

  expect(card.exhibits.map(({ text }) => text)).toEqual(['rm x', 'Tidy up']);
  expect(card.facts.map(({ value }) => value)).toEqual(['Bash', '/srv/app']);
  expect((await server.vote('r1', { choice: 'hand-back' })).body.state).toBe('terminal');
});

test('bad input is refused with its cause', async () => {
  const { ask } = await setUp();
  const deep = `{"title":"x","data":${'['.repeat(5000)}${']'.repeat(5000)}}`;

  for (const [body, status, cause] of [
    ['{"title":', 400, 'not valid JSON'],
    [{}, 400, 'title: This is required'],
    [{ title: 'x', enviroment: 'production' }, 400, 'enviroment: There is no such field'],
    [{ title: 'x', ttlMs: -1 }, 400, 'ttlMs'],
    [{ title: 'x', id: '..' }, 400, 'id'],
    [deep, 400, 'data: Nest it'],
    [{ title: 'x', diff: 'x'.repeat(2_100_000) }, 413, '2 MiB'],
  ]) {
    expect(await ask(body)).toEqual({ status, body: { error: expect.stringContaining(cause) } });
  }

  expect((await ask('\uFEFF{"title":"From Windows"}')).status).toBe(201);
});

test('a token past its rate is refused while others are served', async () => {
  const { server, token } = await setUp();
  const headers = { authorization: `Bearer ${token}` };

  // With the clock held, the window cannot end however slow this machine is.
  vi.setSystemTime(Date.now());

  try {
    const statuses = [];

    async function callOnce() {
      const response = await fetch(`${server.localUrl}v1/whoami`, { headers });
      await response.text();
      statuses.push(response.status);
    }

    while (statuses.length < RATE_LIMIT.max)
      await Promise.all(Array.from({ length: 20 }, callOnce));
    await callOnce();

    expect(statuses.indexOf(429)).toBe(RATE_LIMIT.max);
    expect((await (await server.addAgent('other')).call('GET', 'v1/whoami')).status).toBe(200);
  } finally {
    vi.useRealTimers();
  }
});

test('removing a token cuts its long poll', async () => {
  const { server, call, ask } = await setUp();
  await ask({ ...DEPLOY, id: 'r1' });

  const cut = expect(call('GET', 'v1/requests/r1?wait=55')).rejects.toThrow('fetch failed');
  await call('GET', 'v1/whoami');
  await server.asOwner('DELETE', 'v1/agent-tokens/shipper');

  await cut;
});

test('the OpenAPI description holds the schemas that validate', async () => {
  const { call } = await setUp();
  const { paths } = (await call('GET', 'v1/openapi.json')).body;

  expect(paths['/v1/requests'].post.requestBody.content['application/json'].schema).toMatchObject({
    required: ['title'],
    additionalProperties: false,
    properties: { title: { type: 'string', maxLength: 10_000 } },
  });
});

test('the described event is one that the bus reads, and needs each required field', async () => {
  const { call } = await setUp();
  const { paths } = (await call('GET', 'v1/openapi.json')).body;
  const [{ required }] =
    paths['/v1/events'].post.requestBody.content['application/json'].schema.anyOf;

  const event = {
    ...{
      protocol: 'graymatter.swarm',
      version: '0.1',
      eventId: 'event-1',
      correlationId: 'task-1',
    },
    ...{ type: 'swarm.task.started', timestamp: '2026-05-01T12:00:00Z' },
    ...{ source: { agentId: 'shipper' }, payload: {} },
  };

  expect(required.toSorted()).toEqual(Object.keys(event).sort());
  expect(decodeFrame(JSON.stringify(event), 0).kind).toBe('event');

  for (const name of required) {
    expect(decodeFrame(JSON.stringify({ ...event, [name]: undefined }), 0).kind).toBe('refused');
  }
});
