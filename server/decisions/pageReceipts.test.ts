import { expect, it, vi } from 'vitest';
import { testConfig } from '../../src/model/testing/harness.ts';
import { decodeFrame } from '../../src/sources/graymatter/decode/frame.ts';
import { checkingReceipts } from '../../src/sources/graymatter/receipts.ts';
import { approval, deploy, event } from '../../src/sources/graymatter/testing/events.ts';
import { NOON, reducing } from '../../src/sources/graymatter/testing/reducing.ts';
import { ServerSecret } from '../secret.ts';
import { busStoreForTest } from './testing/busStore.ts';

it.each([
  [true, { state: 'approved', ruling: { by: 'ada', basis: 'verified' }, alarm: null }],
  [false, { state: 'proceeded', ruling: null, alarm: { acknowledged: null } }],
])('a page alone takes a server’s receipt only if it trusts the key: %s', async (trusts, card) => {
  const server = await busStoreForTest();
  const request = deploy(0, { environment: 'production' });

  await server.hear(request);
  const { ruling } = await server.vote(request.eventId, 'ada', 'approve');

  const { publicKey } = trusts ? server.secret : new ServerSecret();
  const config = { guardrails: { trustedConsoles: [publicKey] } };
  const page = reducing({ config, live: true });
  const emit = checkingReceipts({ config: testConfig(config), now: () => NOON, emit: page.apply });

  const signed = approval(request, 1, { security: { signature: ruling.receipt } });
  for (const message of [request, signed, event('deploy.started', 2)]) {
    emit(decodeFrame(JSON.stringify(message), NOON));
  }

  await vi.waitFor(() => expect(page.decision('thread')).toMatchObject(card), { timeout: 10_000 });
});

it('masks any other token in the place of a receipt', async () => {
  const signature = await new ServerSecret().sign('JWT', { sub: 'a session' });
  const message = approval(deploy(0), 1, { security: { signature } });

  expect(JSON.stringify(decodeFrame(JSON.stringify(message), NOON))).not.toContain(signature);
});
