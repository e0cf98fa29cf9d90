import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startDaemon } from '../../mock-server/index.ts';
import { signingKeyOf } from '../../src/protocol/agentToken.ts';
import { ServerSecret } from '../secret.ts';
import { openTestDatabase, storedText } from '../testing/database.ts';
import { keep, scratchFolder } from '../testing/scratch.ts';
import { agentServer } from './testing/agentServer.ts';
import { AgentTokens } from './tokens.ts';

test('a token signs in, names the signing key, and is stored nowhere', async () => {
  const server = await agentServer();
  const { token, call } = await server.addAgent('shipper');

  expect((await call('GET', 'v1/whoami')).body.name).toBe('shipper');
  expect(signingKeyOf(token)).toBe((await call('GET', '.well-known/jwks.json')).body.keys[0].x);

  expect(await storedText(server.dataDir)).not.toContain(token.slice(4, 44));

  await server.asOwner('DELETE', 'v1/agent-tokens/shipper');
  expect((await call('GET', 'v1/whoami')).status).toBe(401);
});

test('an agent is refused on every route that is not meant for agents, even with the key', async () => {
  const server = await agentServer({ swarmd: (await keep(startDaemon())).url });
  const { call } = await server.addAgent('shipper');

  for (const [method, route] of [
    ['GET', ''],
    ['GET', 'config.json'],
    ['GET', 'proxy/swarmd/v1/state'],
    ['GET', 'v1/requests'],
    ['GET', 'v1/request-updates?source=graymatter'],
    ['POST', 'v1/requests/any/votes'],
    ['POST', 'v1/agent-tokens'],
    ['GET', `config.json?key=${server.key}`],
  ]) {
    expect([route, (await call(method, route)).status]).toEqual([route, 403]);
  }
});

test('a name that is taken, reserved or malformed is refused', async () => {
  const server = await agentServer();
  const statuses = [];

  for (const name of ['shipper', 'Shipper', 'local', 'OWNER', 'two words', '']) {
    statuses.push((await server.asOwner('POST', 'v1/agent-tokens', { name })).status);
  }

  expect(statuses).toEqual([201, 409, 409, 409, 400, 400]);
});

test('a removal by another process is announced, even if the name is in use again', async () => {
  const folder = scratchFolder();
  const server = new AgentTokens(await keep(openTestDatabase(folder)), new ServerSecret());
  const command = new AgentTokens(await keep(openTestDatabase(folder)), new ServerSecret());
  const [removed, kept] = [vi.fn(), vi.fn()];

  for (const [name, listener] of Object.entries({ removed, kept })) {
    const { token } = await command.add({ name, owner: null }, 'owner');
    server.whenRemoved(await server.find(token), listener);
  }

  await command.remove('removed', 'owner');
  await command.add({ name: 'removed', owner: null }, 'owner');
  await server.announceRemovals();
  await server.announceRemovals();

  expect([removed.mock.calls.length, kept.mock.calls.length]).toEqual([1, 0]);
});

test('the local token is private to the user, and ends with its server', async () => {
  const server = await agentServer();
  const folder = join(server.dataDir, 'servers');
  const file = join(folder, readdirSync(folder)[0]);
  const { url, token } = JSON.parse(readFileSync(file, 'utf8'));

  expect([url, statSync(file).mode & 0o777]).toEqual([server.localUrl, 0o600]);
  expect((await server.withToken(token)('GET', 'v1/whoami')).body.name).toBe('local');

  await server.restart(() => expect(readdirSync(folder)).toEqual([]));
  expect((await server.withToken(token)('GET', 'v1/whoami')).status).toBe(401);
});
