import { expect, it } from 'vitest';
import { replacedBy } from '../../src/decisions/deploys.ts';
import { agentServer } from '../agents/testing/agentServer.ts';

it('lists what ran or may have, keeps the last completed deploy however old, and drops an erased one', async () => {
  const server = await agentServer();
  const { call } = await server.addAgent('shipper');
  const listed = async () => (await server.asOwner('GET', 'v1/deploys')).body.environments;

  async function deploy(id, choice, statuses = []) {
    const facts = { repository: 'acme/shop', commit: `commit of ${id}` };

    await call('POST', 'v1/requests', { id, title: id, environment: 'QA', facts });
    if (choice) await server.vote(id, { choice });
    for (const status of statuses) await call('POST', `v1/requests/${id}/outcome`, { status });
  }

  await deploy('good', 'approve', ['started', 'completed']);
  for (let count = 0; count < 20; count++) await deploy(`silent-${count}`, 'approve');
  await deploy('bad', 'approve', ['started', 'failed']);
  await deploy('denied', 'deny');
  await deploy('waiting');

  const [{ name, deploys }, ...others] = await listed();

  expect([name, deploys.length, others]).toEqual(['qa', 21, []]);
  expect([deploys[0], deploys[1], deploys[20]]).toMatchObject([
    { id: 'bad', status: 'failed' },
    { id: 'silent-19', status: 'unreported' },
    { id: 'good', status: 'completed', commit: 'commit of good', approvers: ['owner'] },
  ]);

  expect(replacedBy(deploys[0], deploys)).toEqual({ deploy: deploys[20], isInDoubt: true });
  expect(replacedBy({ ...deploys[0], repo: 'acme/blog' }, deploys)).toBeNull();

  expect((await server.asOwner('POST', 'v1/requests/good/erasure', {})).status).toBe(200);
  expect(JSON.stringify(await listed())).not.toContain('good');
}, 60_000);
