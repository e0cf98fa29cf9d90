import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { events, startDaemon } from '../../mock-server/index.ts';
import { agentServer } from '../agents/testing/agentServer.ts';
import { builtIn } from '../bus/testing/agents.ts';
import { verifyRegistration } from '../passkeys/passkeys.ts';
import { newAuthenticator } from '../passkeys/testing/authenticator.ts';
import { storedText } from '../testing/database.ts';
import { startConsole, until } from '../testing/requests.ts';
import { keep } from '../testing/scratch.ts';

/** Three bytes to a character, in no pattern that PostgreSQL could compress. */
function longText(seed, length) {
  const bytes = createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest();
  const codes = Array.from(
    { length },
    (_, index) => 0x4e00 + (bytes.readUInt16BE(2 * index) % 20_000),
  );

  return String.fromCharCode(...codes);
}

describe('ids that are too long for an index row', () => {
  it('lead from a request on the bus to its answer, its run and its erasure', async () => {
    const { server, addAgent } = await builtIn();
    const agent = await addAgent('codex');
    const [eventId, correlationId, agentId, instanceId] = [...'abcd'].map((seed) =>
      longText(seed, 512),
    );
    const source = { agentId, instanceId };
    const data = { reason: 'embarrassing' };
    const request = events.deployRequest({ eventId, correlationId, source, target: source, data });

    expect((await agent.post(request)).status).toBe(202);
    await server.vote(await server.sees(eventId), { choice: 'deny', reason: 'No' });

    await agent.post(events.event('deploy.started', source, { correlationId }));
    await server.sees(eventId, { state: 'denied', alarms: [expect.anything()] });

    await server.call(`v1/requests/${encodeURIComponent(eventId)}/erasure`, {});
    expect(await storedText(server.dataDir)).not.toContain('embarrassing');
  });

  it('keep two of the daemon’s asks apart, and find each by its thread', async () => {
    const daemon = await keep(startDaemon());
    const deck = await startConsole({ swarmd: daemon.url });
    const ids = ['1', '2'].map((end) => longText('ask', 1200) + end);

    await daemon.streaming();
    for (const id of ids) daemon.askRunPermission({ requestId: id });
    await until(async () => expect(await deck.records()).toHaveLength(2));

    for (const thread of ids) {
      const { items } = (await deck.call(`v1/requests?thread=${thread}`)).body;

      expect(items).toMatchObject([{ record: { thread } }]);
      expect((await deck.vote(items[0].record, { choice: 'approve' })).status).toBe(200);
    }
  });

  it('keep a standing approval to its own session', async () => {
    const server = await agentServer();
    const { call } = await server.addAgent('laptop');

    async function ask(end) {
      const facts = { session: longText('session', 1999) + end, folder: '/work', tool: 'Bash' };
      const request = { kind: 'permission', title: 'Bash', data: { command: 'ls' }, facts };

      return (await call('POST', 'v1/requests', request)).body;
    }

    await server.vote((await ask('1')).id, { standing: { scope: 'call' } });
    expect([await ask('1'), await ask('2')]).toMatchObject([
      { state: 'approved' },
      { state: 'pending' },
    ]);
  });

  it('are refused in a passkey, as its standard says', async () => {
    const expected = { challenge: 'abc', origin: new URL('http://localhost') };
    const register = (bytes) =>
      verifyRegistration(newAuthenticator(undefined, bytes).create('abc'), expected);

    await expect(register(1023)).resolves.toMatchObject({ rpId: 'localhost' });
    await expect(register(1024)).rejects.toThrow(/too long/);
  });
});
