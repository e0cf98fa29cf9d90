import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../sdk/index.ts';
import { startRecorder } from '../testing/recorder.ts';
import { serveScratchPage } from '../testing/scratch.ts';

const PATIENT = { timeout: 25_000, interval: 200 };

async function start(settings) {
  const errors = vi.spyOn(console, 'error');
  const server = await serveScratchPage(settings);

  onTestFinished(() => errors.mockRestore());

  async function call(route, body?) {
    const response = await fetch(
      server.at(route),
      body && { method: 'POST', body: JSON.stringify(body) },
    );
    return response.json();
  }

  async function request(title) {
    const find = async () => (await call('v1/requests')).items.find((it) => title.test(it.title));
    return vi.waitUntil(find, PATIENT);
  }

  const vote = ({ id, revision }, ballot) =>
    call(`v1/requests/${id}/votes`, { revision, ...ballot });

  return { ...server, call, request, vote, errors };
}

describe('the demo on the built-in bus', { timeout: 60_000 }, () => {
  it('carries out an approved deploy, and drops a release whose deploy is denied', async () => {
    const { call, request, vote, errors } = await start({ demo: true });
    const [qa, production] = [await request(/to QA/), await request(/to production/)];

    expect(await vote(qa, { choice: 'approve' })).toMatchObject({ state: 'approved' });
    expect(await vote(production, { choice: 'deny', reason: 'Freeze' })).toMatchObject({
      state: 'denied',
    });

    await expect
      .poll(() => call(`v1/requests/${qa.id}`), PATIENT)
      .toMatchObject({
        outcome: 'completed',
        alarm: null,
      });
    expect(errors).not.toHaveBeenCalled();
  });

  it('has agents of both generations obey commands, and one take up a new record', async () => {
    const { call, errors } = await start({ demo: true });

    async function command(targetInstanceId, action, status) {
      const message = { payload: { action } };
      const { commandId } = await call('v1/swarm-ops/command', { targetInstanceId, message });

      await expect
        .poll(() => call(`v1/swarm-ops/commands/${commandId}/status`), PATIENT)
        .toMatchObject({ status });
    }

    async function recordOfScout() {
      const agents = await call('v1/swarm-ops/agents');
      return agents.find(({ instanceId }) => instanceId === 'scout-01')?.metadata.agentRecordId;
    }

    await Promise.all([
      command('ledger-01', 'credentials.reload', 'succeeded'),
      command('codex-build-host', 'pr.review', 'succeeded'),
      command('codex-build-host', 'dance', 'rejected'),
    ]);

    expect(await recordOfScout()).toBeUndefined();
    const { id } = await call('v1/Agent', { name: 'scout-01' });

    await expect.poll(recordOfScout, PATIENT).toBe(id);
    expect(errors).not.toHaveBeenCalled();
  });
});

describe('the first run', { timeout: 60_000 }, () => {
  it('shows the demo behind the key until an agent connects, and keeps none of it', async () => {
    const webhook = await startRecorder();
    const server = await start({ notifyUrl: `${webhook.url}/hook` });
    const { call, request, vote, errors } = server;

    const authorization = `Bearer swd_${randomUUID()}`;
    expect((await fetch(`${server.localUrl}v1/requests`)).status).toBe(401);
    expect((await fetch(server.at('v1/whoami'), { headers: { authorization } })).status).toBe(401);

    const { token } = await call('v1/agent-tokens', { name: 'shipper' });
    const { receipt } = await vote(await request(/to QA/), { choice: 'approve' });
    const { keys } = await call('.well-known/jwks.json');
    const signer = JSON.parse(Buffer.from(receipt.split('.')[0], 'base64url').toString()).kid;

    expect(signer).toHaveLength(keys[0].kid.length);
    expect(signer).not.toBe(keys[0].kid);
    expect(await call('config.json')).toMatchObject({ demo: true, connect: { isFirstRun: true } });

    const agent = await connect({ url: server.localUrl, token, env: {} });
    const answer = agent.ask({ title: 'Ship 4.15' });

    await vote(await request(/Ship 4.15/), { choice: 'approve' });
    expect((await answer).state).toBe('approved');
    await agent.close();

    await expect.poll(() => JSON.stringify(webhook.requests), PATIENT).toContain('Ship 4.15');
    expect(JSON.stringify(webhook.requests)).not.toMatch(/storefront|to QA/);

    await server.restart(() => {
      const files = readdirSync(server.dataDir).filter((name) => name.startsWith('swarmdeck.db'));
      const stored = files.map((name) => readFileSync(join(server.dataDir, name), 'latin1')).join();

      expect(stored).toContain('Ship 4.15');
      expect(stored).not.toMatch(/storefront|to QA|codex-01/);
    });

    expect(await call('config.json')).toMatchObject({ demo: false, witnessKeys: [], rootKeys: [] });
    expect((await call('v1/requests')).items).toHaveLength(1);
    expect(errors).not.toHaveBeenCalled();
  });
});
