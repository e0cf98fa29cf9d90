import { expect, it, onTestFinished, vi } from 'vitest';
import { agentServer } from '../agents/testing/agentServer.ts';
import { teamServer } from '../people/testing/teamServer.ts';
import { LAPSE_MS } from './readers.ts';

it('tells people on another server who has a card open, until they leave or fall silent', async () => {
  const first = await teamServer();
  const second = await agentServer({ dataDir: first.dataDir });
  const ana = await first.join('ana', 'approver');

  await (await first.addAgent('shipper')).call('POST', 'v1/requests', { id: 'r1', title: 'Ship' });

  const opens = (page, requests) => ana.call('PUT', 'v1/readers', { page, requests });
  const seen = async () => (await second.asOwner('GET', 'v1/readers')).body.readers;

  await opens('laptop', ['r1', 'no such request']);
  expect((await opens('phone', ['r1'])).body.readers).toEqual([]);
  expect(await seen()).toEqual([{ request: 'r1', name: 'ana' }]);

  await opens('laptop', []);
  await opens('phone', []);
  expect(await seen()).toEqual([]);

  await opens('phone', ['r1']);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + LAPSE_MS + 1);
  onTestFinished(() => clock.mockRestore());
  expect(await seen()).toEqual([]);

  expect((await opens('phone', Array(21).fill('r1'))).status).toBe(400);
}, 60_000);
