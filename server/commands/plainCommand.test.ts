import { describe, expect, it } from 'vitest';
import { RELEASE_OWNER, startGrayMatter, VIEWER } from '../../mock-server/index.ts';
import { agentServer } from '../agents/testing/agentServer.ts';
import { startConsole } from '../testing/requests.ts';
import { keep } from '../testing/scratch.ts';

const guardrails = {
  releaseOwners: [RELEASE_OWNER.username],
  allowedTargets: { builder: ['staging.example.com'] },
};

const command = (action, data = {}, more = {}) => ({
  targetInstanceId: 'builder',
  message: { payload: { action, data: JSON.stringify(data) }, ...more },
});

const ALLOWED = { environment: 'staging', target: 'staging.example.com' };
const PRODUCTION = command('restart', { environment: 'prod-eu' });

const GUARDED = [
  PRODUCTION,
  command('production.deploy'),
  command('production.deploy', {}, { action: 'status' }),
  command('deploy'),
  command('deploy', { ...ALLOWED, target: 'shop.example.com' }),
  command('merge', { approvalRef: `gm_approval_${'0'.repeat(64)}` }),
];

async function throughProxy(settings) {
  const bus = await keep(startGrayMatter());
  const deck = await startConsole({ graymatter: bus.url, guardrails, ...settings });
  const headersOf = (account) => ({ authorization: `Bearer ${bus.tokenFor(account)}` });

  return async (body, account = RELEASE_OWNER) =>
    (await deck.call('proxy/graymatter/v1/swarm-ops/command', body, headersOf(account))).status;
}

describe('swarm-ops/command, from a person', () => {
  it('reaches ValkyrAI only if it needs no approval and breaks no guardrail', async () => {
    const send = await throughProxy({});

    for (const body of GUARDED) expect(await send(body), JSON.stringify(body)).toBe(403);
    expect(await send(command('deploy', ALLOWED))).toBe(200);
  });

  it('meets the rules of a page alone, where the server does not listen', async () => {
    const send = await throughProxy({ watch: false });
    const environments = { production: { approvals: 2 } };
    const sendToTwo = await throughProxy({
      watch: false,
      guardrails: { ...guardrails, environments },
    });

    expect(await send(PRODUCTION)).toBe(200);
    expect(await send(PRODUCTION, VIEWER)).toBe(403);
    expect(await sendToTwo(PRODUCTION)).toBe(403);
  });

  it('meets the same rules on the built-in bus', async () => {
    const server = await agentServer({ guardrails });
    const builder = await server.addAgent('builder');
    const send = (body) => server.asOwner('POST', 'v1/swarm-ops/command', body);

    await builder.call('POST', 'v1/swarm-ops/register', { instanceId: 'builder' });

    for (const body of GUARDED) expect((await send(body)).status, JSON.stringify(body)).toBe(403);
    expect((await send(command('deploy', ALLOWED))).body.status).toBe('accepted');
  });
});
