import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { call, handshakeStatus } from '../testing/client.ts';
import { startRecorder } from '../testing/recorder.ts';
import { OUTSIDE_THE_PAGE, scratchFolder, serveScratchPage } from '../testing/scratch.ts';
import type { TestServerOptions } from '../testing/startServer.ts';
import { loadKeys } from './keys.ts';
import { checkOrigin } from './origin.ts';

const SOCKET = '/proxy/graymatter/swarm';
const ROUTES = ['/', '/fleet', '/config.json', '/proxy/swarmd/v1/state'];

async function guarded(options: TestServerOptions = {}) {
  const backend = await startRecorder();
  const server = await serveScratchPage({
    graymatter: backend.url,
    swarmd: backend.url,
    watch: false,
    ...options,
  });
  const cookie = `swarmdeck-${server.port}=${server.key}`;

  /** What each HTTP route and the WebSocket answer to a request with these headers. */
  async function statuses(headers: Record<string, string>) {
    const responses = await Promise.all(
      ROUTES.map((route) => call(server.port, route, { headers })),
    );
    const handshake = await handshakeStatus(server.port, SOCKET, headers);

    return [...responses.map(({ status }) => status), handshake];
  }

  return { backend, server, cookie, statuses };
}

const everywhere = (status: number) => [...ROUTES.map(() => status), status];
const ADMITTED = [...ROUTES.map(() => 200), 101];

describe('the access check', () => {
  it('admits our own page over HTTP and WebSocket', async () => {
    const { server, cookie, statuses } = await guarded();
    expect(await statuses({ cookie, origin: `http://127.0.0.1:${server.port}` })).toEqual(ADMITTED);
  });

  it.each([
    ['another origin', { origin: 'https://elsewhere.example' }],
    ['another port of this host', { origin: 'http://127.0.0.1:1' }],
    ['a sandboxed page', { origin: 'null' }],
    ['a wrong Host', { host: 'rebound.example' }],
    ['a rebound name that agrees with itself', { host: 'a.example', origin: 'http://a.example' }],
    ['a Host that only ends in ours', { host: 'rebound.example@127.0.0.1' }],
    ['a Host that only starts with ours', { host: '127.0.0.1.rebound.example' }],
  ])('gives nothing to %s, even with the key', async (_name, headers) => {
    const { backend, cookie, statuses } = await guarded();

    expect(await statuses({ cookie, ...headers })).toEqual(everywhere(403));
    expect(backend.requests).toEqual([]);
  });

  it('gives nothing without the key, or with a wrong one', async () => {
    const { backend, server, cookie, statuses } = await guarded();

    expect(await statuses({})).toEqual(everywhere(401));
    expect(await statuses({ cookie: `${cookie}0` })).toEqual(everywhere(401));
    expect(await statuses({ cookie: `swarmdeck-1=${server.key}` })).toEqual(everywhere(401));
    expect((await call(server.port, '/?key=')).status).toBe(401);
    expect(backend.requests).toEqual([]);
  });

  it('lets a link on another site lead to the page, but to no backend', async () => {
    const { backend, server, cookie } = await guarded();
    const headers = { cookie, 'sec-fetch-site': 'same-site' };

    expect((await call(server.port, '/decisions', { headers })).status).toBe(200);
    expect((await call(server.port, '/proxy/swarmd/v1/state', { headers })).status).toBe(403);
    expect(backend.requests).toEqual([]);
  });

  it.each([
    '/proxy/swarmd/v1/inbox',
    '/proxy/swarmd/v1/fs/ls',
    '/proxy/swarmd/v1/state/../inbox',
    '/proxy/swarmd/v1/events/..',
    '/proxy/swarmd/v1/events/%2e%2e',
    '/proxy/swarmd/v1/events/..%2Finbox',
    '/proxy/swarmd//v1/state',
    '/proxy/graymatter/v1/Principal',
    '/proxy/graymatter/v1/vaiworkflow/approvals/..;',
    '/proxy/graymatter/chat',
    '/proxy/graymatter/swarm/../chat',
    '/proxy/broker/',
    '/../secret.txt',
    '/%2e%2e/secret.txt',
    '/assets/../../secret.txt',
    '/assets/..%2f..%2fsecret.txt',
    '/assets/..%5c..%5csecret.txt',
    '/assets/%252e%252e/%252e%252e/secret.txt',
  ])('gives nothing for %s', async (path) => {
    const { backend, server, cookie } = await guarded();
    const response = await call(server.port, path, { headers: { cookie } });

    expect(response.status).toBe(404);
    expect(response.body).not.toContain(OUTSIDE_THE_PAGE);
    expect(await handshakeStatus(server.port, path, { cookie })).toBe(404);
    expect(backend.requests).toEqual([]);
  });

  it.each(['/v1/shutdown', '/v1/events', '/v1/hook/Stop', '/v1/state'])(
    'does not forward a POST to %s',
    async (path) => {
      const { backend, server, cookie } = await guarded();
      const request = { method: 'POST', headers: { cookie } };

      expect((await call(server.port, `/proxy/swarmd${path}`, request)).status).toBe(404);
      expect(backend.requests).toEqual([]);
    },
  );

  it('accepts the host and origin of the public address, and prints that address', async () => {
    const { server, cookie, statuses } = await guarded({ publicUrl: 'https://deck.example' });
    const host = 'deck.example';

    expect(server.url).toBe(`https://deck.example/?key=${server.key}`);
    expect(await statuses({ cookie, host, origin: 'https://deck.example' })).toEqual(ADMITTED);
    expect(await statuses({ cookie, host, origin: 'http://deck.example' })).toEqual(
      everywhere(403),
    );
  });

  it('answers to any bare address when bound to all interfaces, and still to no foreign name', () => {
    const site = { host: '0.0.0.0' };

    expect(checkOrigin({ host: '192.0.2.7:4747' }, site)).toBeUndefined();
    expect(checkOrigin({ host: '[2001:db8::7]:4747' }, site)).toBeUndefined();
    expect(checkOrigin({ host: 'rebound.example:4747' }, site)?.status).toBe(403);
    expect(checkOrigin({ host: '192.0.2.7:4747' }, { host: '127.0.0.1' })?.status).toBe(403);
  });
});

describe('the access key', () => {
  it('is exchanged for a cookie and leaves the address', async () => {
    const { server } = await guarded();
    const { status, headers } = await call(server.port, `/fleet?q=loki&key=${server.key}`);

    expect([status, headers.location]).toEqual([302, '/fleet?q=loki']);
    expect(headers['set-cookie']).toEqual([
      `swarmdeck-${server.port}=${server.key}; Max-Age=34560000; Path=/; HttpOnly; SameSite=Lax`,
    ]);
  });

  it('never redirects to another host', async () => {
    const { server } = await guarded();
    const { headers } = await call(server.port, `//elsewhere.example/?key=${server.key}`);

    expect(headers.location).toBe('/elsewhere.example/');
  });

  it('travels only over TLS when the public address has it', async () => {
    const { server } = await guarded({ publicUrl: 'https://deck.example' });
    const { headers } = await call(server.port, `/?key=${server.key}`);

    expect(headers['set-cookie']?.[0]).toMatch(/; Secure;/);
  });

  it('outlives a restart, in a file that only its owner can read', async () => {
    const { server, cookie } = await guarded();
    await server.restart();

    expect((await call(server.port, '/', { headers: { cookie } })).status).toBe(200);
    expect(statSync(join(server.dataDir, 'keys.json')).mode & 0o777).toBe(0o600);
  });

  it('is the same for servers that first start together', async () => {
    const folder = scratchFolder();
    const [first, second] = await Promise.all([loadKeys(folder), loadKeys(folder)]);

    expect(first).toEqual(second);
    expect(readdirSync(folder)).toEqual(['keys.json']);
  });

  it('is read from the first version of its file', async () => {
    const sample = readFileSync(new URL('samples/keys-v1.json', import.meta.url));
    const keys = await loadKeys(scratchFolder({ 'keys.json': sample }));

    expect(keys.full).toBe('sample-full-key-never-in-use');
    expect(keys.readOnly).toBe('sample-read-only-key-never-in-use');
  });

  it('is not replaced unasked when its file is damaged', async () => {
    const folder = scratchFolder({ 'keys.json': '{"version":1,"full":""}' });
    await expect(loadKeys(folder)).rejects.toThrow(/keys\.json is damaged.*Delete it/);
  });
});
