import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { checkReceipt } from '../sdk/index.ts';
import { agentServer } from '../server/agents/testing/agentServer.ts';
import { stompAt } from '../server/bus/testing/agents.ts';
import { codeBlocksOf } from './testing/markdown.ts';

const BLOCKS = codeBlocksOf('docs/reference/protocol.md');
const NOW = Date.parse('2026-05-01T12:00:00Z');

const blockUnder = (title: string) => BLOCKS.find(({ heading }) => heading === title).text;

/** The page writes `<…>` for a value that is not shown. */
const exampleUnder = (title: string) =>
  JSON.parse(blockUnder(title), (_key, value) =>
    /^<.+>$/.test(value) ? expect.any(String) : value,
  );

async function startAsThePageSays() {
  const server = await agentServer({ now: NOW, env: { SWARMDECK_SECRET: '0'.repeat(64) } });
  const agent = await server.addAgent('shipper');

  expect(agent.token.slice(-43)).toBe(blockUnder('Test vectors'));
  return { server, agent, approve: (id) => server.vote(id, { reason: 'Checks are green' }) };
}

async function expectVector(title: string, request: object, given: string) {
  const [text, digest, receipt] = blockUnder(title).split('\n');
  const claims = JSON.parse(Buffer.from(receipt.split('.')[1], 'base64url').toString());
  const publicKeys = [blockUnder('Test vectors')];

  expect(given).toBe(receipt);
  expect(createHash('sha256').update(text).digest('hex')).toBe(digest);
  expect(claims.digest).toBe(digest);
  expect((await checkReceipt(receipt, { request, publicKeys, now: NOW })).state).toBe('approved');
}

it('answers the request over HTTP as the page shows', async () => {
  const { agent, approve } = await startAsThePageSays();
  const request = exampleUnder('An HTTP request');

  expect((await agent.call('POST', 'v1/requests', request)).status).toBe(201);
  await approve(request.id);

  const { body } = await agent.call('GET', `v1/requests/${request.id}`);

  expect(body).toEqual(exampleUnder('An HTTP answer'));
  await expectVector('The vector for HTTP', request, body.receipt);
});

it('answers the request on the bus as the page shows', async () => {
  const { server, agent, approve } = await startAsThePageSays();
  const request = exampleUnder('A request event');

  const bus = await stompAt(`${server.localUrl}swarm`, { Authorization: `Bearer ${agent.token}` });
  const queue = await bus.subscribe('/queue/agents/shipper-01/commands');

  expect(await bus.send('/topic/agent-commands', request)).toBeUndefined();
  await approve(request.eventId);
  await expect.poll(() => queue, { timeout: 30_000 }).toHaveLength(1);

  const answer = JSON.parse(queue[0].body);

  expect(answer).toEqual(exampleUnder('An answer event'));
  await expectVector('The vector for a bus', request, answer.security.signature);
});
