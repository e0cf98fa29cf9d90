import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { agentServer } from '../server/agents/testing/agentServer.ts';
import { ServerSecret } from '../server/secret.ts';
import { keep } from '../server/testing/scratch.ts';
import { newToken } from '../src/protocol/agentToken.ts';
import { contentDigest, RECEIPT_TYPE } from '../src/protocol/receiptClaims.ts';
import { Api } from './api.ts';
import { ask } from './ask.ts';
import { findServer } from './findServer.ts';
import { checkReceipt, connect } from './index.ts';

const SHIP = { id: 'r1', title: 'Ship', command: 'deploy --password hunter2-x9', ttlMs: 60_000 };

/** Starts to ask, and resolves once the request is stored. */
function opened(start) {
  return new Promise((resolve, reject) => {
    const answer = start({ onOpen: () => resolve({ answer }) });
    answer.catch(reject);
  });
}

async function localAgent() {
  const server = await agentServer();
  const agent = await keep(connect({ name: 'shipper', env: { HOME: server.home } }));

  return { server, agent };
}

async function listen(handler, port = 0) {
  const server = createServer(handler).listen(port, '127.0.0.1');
  await once(server, 'listening');
  await keep({ close: () => server.close().closeAllConnections() });

  return server;
}

test('an agent waits through a restart, and runs its approval once', async () => {
  const { server, agent } = await localAgent();
  const data = { when: new Date(0), unset: undefined };
  const { answer } = await opened((options) => agent.ask({ ...SHIP, data }, options));

  await server.restart();
  await server.vote('r1', { reason: 'Go' });

  const approval = await answer;
  expect(approval).toMatchObject({ state: 'approved', approvers: ['owner'], reason: 'Go' });

  const work = vi.fn(() => 'done');
  expect(await approval.run(work)).toBe('done');
  await expect(approval.run(work)).rejects.toMatchObject({ code: 'spent' });

  expect(work).toHaveBeenCalledOnce();
  expect((await server.asOwner('GET', 'v1/requests/r1')).body.outcome).toBe('completed');
});

test('asking again under the same id finds the approval, and a revocation stops the run', async () => {
  const { server, agent } = await localAgent();
  const { answer } = await opened((options) => agent.ask(SHIP, options));

  await server.vote('r1');
  await answer;

  const again = await agent.ask(SHIP);
  expect(again.state).toBe('approved');

  await server.asOwner('POST', 'v1/requests/r1/revocation', {});
  await expect(again.run(vi.fn())).rejects.toMatchObject({ code: 'not-approved' });
});

test('a question gets its reply, and closing withdraws what is open', async () => {
  const { server, agent } = await localAgent();
  const question = await opened((options) => agent.question({ id: 'q', title: 'Where?' }, options));
  const request = await opened((options) => agent.ask(SHIP, options));

  await server.vote('q', { choice: 'reply', reason: 'eu-west' });
  expect(await question.answer).toMatchObject({ state: 'answered', reason: 'eu-west' });

  await agent.close();
  expect((await request.answer).state).toBe('withdrawn');
  expect((await server.asOwner('GET', 'v1/requests/r1')).body.state).toBe('withdrawn');
});

test('a program that has taken the port of a dead server gets no token and no request', async () => {
  const { server, agent } = await localAgent();
  const local = await findServer({ env: { HOME: server.home } });
  const { answer } = await opened((options) => agent.ask(SHIP, options));
  const seen = [];

  await server.restart(async () => {
    writeFileSync(join(server.dataDir, 'servers/1-1.json'), JSON.stringify({ ...local, pid: 1 }));

    const stranger = await listen((request, response) => {
      seen.push([request.url.split('?')[0], request.headers.authorization].join());
      response.end('{"proof":"00"}');
    }, server.port);

    await vi.waitUntil(() => seen.length >= 2, 30_000);
    stranger.close().closeAllConnections();
  });

  await server.vote('r1');
  expect((await answer).state).toBe('approved');
  expect(new Set(seen)).toEqual(new Set(['/v1/local-proof,']));
});

test('several local servers are listed, and an address chooses one', async () => {
  const first = await agentServer();
  const second = await agentServer({ dataDir: first.dataDir });
  const env = { HOME: first.home };

  await expect(findServer({ env })).rejects.toThrow(second.localUrl);
  expect((await findServer({ env, url: ` ${second.url}\r\n` })).url).toBe(second.localUrl);
  await expect(findServer({ env, url: `${first.localUrl}other/` })).rejects.toThrow(
    'SWARMDECK_TOKEN',
  );
});

test.each([
  ['as it should be', {}, 'approved'],
  ['signed by another key', { signer: new ServerSecret() }, 'bad-receipt'],
  ['for another request', { sub: 'r2' }, 'bad-receipt'],
  ['for other content', { digest: contentDigest({ title: 'Other' }, 'salt') }, 'bad-receipt'],
  ['of a denial', { state: 'denied' }, 'denied'],
  ['out of date', { exp: 1 }, 'expired'],
])('an "approved" whose receipt is %s', async (_name, changes, expected) => {
  const secret = new ServerSecret();
  const { signer = secret, ...claims } = changes;

  const receipt = await signer.sign(RECEIPT_TYPE, {
    ...{ sub: 'r1', state: 'approved', approvers: ['owner'], by: 'owner', reason: null },
    ...{ iat: 0, exp: 2 ** 32, digest: contentDigest({ title: 'Ship' }, 'salt'), ...claims },
  });

  const view = {
    ...{ id: 'r1', thread: 'r1', title: '', state: 'approved', open: false, revision: '', url: '' },
    ...{ approvers: [], decidedBy: null, verified: true, reason: null, outcome: null, alarm: null },
    ...{ receipt, salt: 'salt' },
  };

  const liar = await listen((_request, response) => response.end(JSON.stringify(view)));
  const url = `http://127.0.0.1:${liar.address().port}`;
  const api = await Api.open({ url, token: newToken(secret.publicKey), env: {} });

  const result = await ask(api, { id: 'r1', title: 'Ship' }).catch((error) => error);
  expect(result.state ?? result.code).toBe(expected);
});

test('a receipt can be checked against a request that was sent by other means', async () => {
  const server = await agentServer();
  const { token, call } = await server.addAgent('shipper');

  const request = { ...SHIP, salt: 'random' };

  await call('POST', 'v1/requests', request);
  const { receipt } = (await server.vote('r1')).body;
  const publicKeys = [token.slice(-43)];

  expect((await checkReceipt(receipt, { request, publicKeys })).state).toBe('approved');
  await expect(
    checkReceipt(receipt, { request: { ...request, command: 'other' }, publicKeys }),
  ).rejects.toMatchObject({ code: 'bad-receipt' });
});
