import { expect, test, vi } from 'vitest';
import { foldersToOffer, STANDING_LASTS_MS } from '../../src/decisions/standing.ts';
import { agentServer } from '../agents/testing/agentServer.ts';
import { teamServer } from '../people/testing/teamServer.ts';

const FACTS = { session: 's', host: 'laptop', folder: '/work/shop' };

const bash = (command, facts = {}, more = {}) => ({
  kind: 'permission',
  title: 'Bash',
  data: { command },
  facts: { ...FACTS, tool: 'Bash', ...facts },
  ...more,
});

const edit = (...files) => ({
  ...bash('', { tool: 'Edit', files }),
  data: { file_path: files[0] },
});

async function granted(request, standing) {
  const server = await agentServer();
  const { call } = await server.addAgent('laptop');
  const ask = async (body, as = call) => (await as('POST', 'v1/requests', body)).body;

  const { id } = await ask(request);
  const vote = await server.vote(id, { standing });

  const stateOf = async (body, as = call) => (await ask(body, as)).state;
  const list = async () => (await server.asOwner('GET', 'v1/standing-approvals')).body.items;

  return { server, call, ask, id, vote, stateOf, list };
}

test('an exact call is compared before masking, with its folder, session and token', async () => {
  const command = 'PGPASSWORD=first-secret psql';
  const { server, ask, stateOf, list } = await granted(bash(command), { scope: 'call' });
  const other = await server.addAgent('desktop');

  expect(await ask({ ...bash(command), data: { command, description: 'Again' } })).toMatchObject({
    state: 'approved',
    approvers: ['owner'],
    reason: 'By a standing approval for this exact call',
    receipt: expect.any(String),
  });

  expect([
    await stateOf(bash('PGPASSWORD=other-secret psql')),
    await stateOf(bash(`${command} -c drop`)),
    await stateOf(bash(command, { folder: '/work' })),
    await stateOf(bash(command, { session: 'other' })),
    await stateOf(bash(command, {}, { environment: 'production' })),
    await stateOf(bash(command), other.call),
  ]).toEqual(Array(6).fill('pending'));

  expect(await list()).toMatchObject([{ grantedBy: 'owner', token: 'laptop', uses: 1 }]);
});

test('a folder covers edits beneath it, and no dot-file, neighbour or command', async () => {
  const folder = '/work/shop/src';
  const { stateOf } = await granted(edit(`${folder}/a.ts`), { scope: 'folder', folder });

  expect(await stateOf(edit(`${folder}/b.ts`, `${folder}/deep/c.ts`))).toBe('approved');

  for (const request of [
    edit(`${folder}/.env`),
    edit(`${folder}/.git/hooks/pre-commit`),
    edit(`${folder}/../package.json`),
    edit(`${folder}-old/a.ts`),
    edit(`${folder}/b.ts`, '/etc/hosts'),
    edit(),
    bash('rm a.ts', { files: [`${folder}/a.ts`] }),
  ]) {
    expect(await stateOf(request), JSON.stringify(request.facts)).toBe('pending');
  }
});

test.each([
  ['a folder that was not offered', edit('/work/shop/a.ts'), { scope: 'folder', folder: '/work' }],
  ['production', bash('make', {}, { environment: 'production' }), { scope: 'call' }],
])('a vote cannot grant %s', async (_name, request, standing) => {
  const { vote, list } = await granted(request, standing);

  expect(vote).toMatchObject({
    status: 403,
    body: { error: expect.stringContaining('not offer') },
  });
  expect(await list()).toEqual([]);
});

test.each([
  ['is revoked', ({ server, id }) => server.asOwner('DELETE', `v1/standing-approvals/${id}`)],
  [
    'loses its approval',
    ({ server, id }) => server.asOwner('POST', `v1/requests/${id}/revocation`, {}),
  ],
  ['loses its session', ({ call }) => call('DELETE', 'v1/sessions/s/standing-approvals')],
  ['is 8 hours old', () => vi.setSystemTime(Date.now() + STANDING_LASTS_MS)],
])('it outlasts a restart, and ends when it %s', async (_name, end) => {
  const world = await granted(bash('make'), { scope: 'call' });
  const other = await world.server.addAgent('desktop');

  await other.call('DELETE', 'v1/sessions/s/standing-approvals');
  await world.server.restart();
  expect(await world.stateOf(bash('make'))).toBe('approved');

  try {
    await end(world);
    expect([await world.list(), await world.stateOf(bash('make'))]).toEqual([[], 'pending']);
  } finally {
    vi.useRealTimers();
  }
});

test.each([
  [['/p/src/a/x', '/p/src/b/y'], '/p', ['/p/src', '/p']],
  [['/p/.claude/trees/t/x'], '/p/.claude/trees/t', ['/p/.claude/trees/t']],
  [['/other/x'], '/p', ['/other']],
  [['/p/.github/ci.yml'], '/p', []],
  [['/p/.env'], '/p', []],
  [['/p/x', '/etc/y'], '/', []],
])('for %j in %s, the folders on offer are %j', (files, workingFolder, folders) => {
  expect(foldersToOffer(files, workingFolder)).toEqual(folders);
});

test('it ends when the person who granted it is removed', async () => {
  const server = await teamServer();
  const alice = await server.join('alice', 'approver');
  const { call } = await server.addAgent('laptop');
  const ask = async () => (await call('POST', 'v1/requests', bash('make'))).body;

  await alice.vote((await ask()).id, { standing: { scope: 'call' } });
  expect(await ask()).toMatchObject({ state: 'approved', approvers: ['alice'] });

  await server.asOwner('DELETE', 'v1/people/alice');
  expect(await ask()).toMatchObject({ state: 'pending' });
});
