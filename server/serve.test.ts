import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { startRecorder } from './testing/recorder.ts';
import { serveScratchPage } from './testing/scratch.ts';

describe('the demo', () => {
  it('needs a key once it has a public address, and still stores nothing', async () => {
    const server = await serveScratchPage({ demo: true, publicUrl: 'https://deck.example' });
    await fetch(server.at('proxy/swarmd/v1/permissions/p'), { method: 'POST', body: '{}' });

    expect((await fetch(`${server.localUrl}config.json`)).status).toBe(401);
    expect((await (await fetch(server.at('config.json'))).json()).demo).toBe(true);
    expect(readdirSync(server.home)).toEqual([]);
    expect(server.lines).toContain(`Listening at ${server.localUrl}`);
  });

  it('beside a real bus needs a key, is not called a demo, and stores no more', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({ demo: true, graymatter: bus.url, watch: false });
    const config = await (await fetch(server.at('config.json'))).json();

    expect((await fetch(`${server.localUrl}config.json`)).status).toBe(401);
    expect(config).toMatchObject({ demo: false, graymatter: { backend: bus.url } });
    expect(readdirSync(server.home)).toEqual(['.swarmdeck']);
    expect(readdirSync(server.dataDir)).toEqual(['keys.json', 'servers']);
    expect(config.swarmd.backend).toMatch(/^demo-/);
    expect(config).toMatchObject({ witnessKeys: [], rootKeys: [], bundleKeys: [] });
  });

  it('adds its own cast to the thread settings that were given', async () => {
    const admin = 'ab'.repeat(32);
    const server = await serveScratchPage({
      demo: true,
      didactyl: { admins: [admin], staleAfter: 5 },
    });
    const { didactyl } = await (await fetch(server.at('config.json'))).json();

    expect(didactyl).toMatchObject({
      staleAfter: 5,
      admins: [admin, ...server.demo.didactyl.admins],
    });
  });
});

describe("the page's settings", () => {
  it('carry the guardrails, the held clock and the kind of bus, and no secret', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({
      broker: 'ws://127.0.0.1:1/ws?secret-in-query',
      now: '2026-05-01T12:00:00Z',
      guardrails: { releaseOwners: ['release-owner'] },
      notifyUrl: `${bus.url}/secret-hook`,
      env: { SWARMDECK_BROKER_LOGIN: 'secret-login', SWARMDECK_BROKER_PASSCODE: 'secret-passcode' },
    });

    const text = await (await fetch(server.at('config.json'))).text();

    expect(text).not.toContain('secret');
    expect(JSON.parse(text)).toMatchObject({
      now: Date.UTC(2026, 4, 1, 12),
      graymatter: { profile: 'broker', log: 'swarm' },
      guardrails: { releaseOwners: ['release-owner'], neverProduction: ['valklaw'] },
    });
  });
});
