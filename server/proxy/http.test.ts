import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { describe, expect, it } from 'vitest';
import { SWARMD_ROUTES } from '../../src/sources/swarmd/server.ts';
import { startRecorder } from '../testing/recorder.ts';
import { serveScratchPage } from '../testing/scratch.ts';

const post = (body: string) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body,
});

describe('the daemon proxy', () => {
  it("adds the daemon's token and passes on nothing that identifies the page", async () => {
    const daemon = await startRecorder();
    const env = { SWARMDECK_SWARMD_TOKEN: 'the-token' };
    const server = await serveScratchPage({ swarmd: daemon.url, env });

    const origin = new URL(server.url).origin;
    const headers = { origin, cookie: 'other=1', authorization: 'Bearer from-the-page' };
    await fetch(server.at('proxy/swarmd/v1/state?watching=1'), { headers });

    const request = daemon.requests.find(({ url }) => url === '/v1/state?watching=1');
    expect(request.headers.authorization).toBe('Bearer the-token');
    expect(request.headers.host).toBe(`127.0.0.1:${daemon.port}`);
    expect([request.headers.origin, request.headers.cookie]).toEqual([undefined, undefined]);
    expect(await (await fetch(server.at('config.json'))).text()).not.toContain('the-token');
  });

  it('forwards a body byte for byte, and a name with reserved characters as one segment', async () => {
    const daemon = await startRecorder();
    const server = await serveScratchPage({ swarmd: daemon.url });
    const name = encodeURIComponent(`db/main ?#% ${'é'.repeat(120)}`);

    await fetch(server.at('proxy/swarmd/v1/runs/r1/send'), post('{ "text":"naïve" }'));
    await fetch(server.at(`proxy/swarmd/v1/resources/${name}?owner=a%26b`), { method: 'DELETE' });

    expect(daemon.requests.filter(({ method }) => method !== 'GET')).toMatchObject([
      { method: 'POST', url: '/v1/runs/r1/send', body: '{ "text":"naïve" }' },
      { method: 'DELETE', url: `/v1/resources/${name}?owner=a%26b` },
    ]);
  });

  it('passes on each event as it comes, and hangs up when the page does', async () => {
    let stream!: ServerResponse;
    const daemon = await startRecorder((response, { url }) => {
      if (!url.startsWith('/v1/events')) return void response.end();

      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.flushHeaders();
    });

    const server = await serveScratchPage({ swarmd: daemon.url });
    const response = await fetch(server.at('proxy/swarmd/v1/events?since=0.5'));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();

    stream.write('event: ping\ndata: \n\n');
    expect((await reader.read()).value).toBe('event: ping\ndata: \n\n');
    expect(response.headers.get('x-accel-buffering')).toBe('no');

    await Promise.all([once(stream, 'close'), reader.cancel()]);
  });

  it('lets a poll be answered with "not modified"', async () => {
    const daemon = await startRecorder((response, { headers }) =>
      response.writeHead(headers['if-none-match'] === 'W/"1"' ? 304 : 200, { etag: 'W/"1"' }).end(),
    );

    const state = (await serveScratchPage({ swarmd: daemon.url })).at('proxy/swarmd/v1/state');
    const etag = (await fetch(state)).headers.get('etag');

    expect((await fetch(state, { headers: { 'if-none-match': etag } })).status).toBe(304);
  });

  it('sends a write once, even if the daemon hangs up on it', async () => {
    const daemon = await startRecorder((response) => response.destroy());
    const server = await serveScratchPage({ swarmd: daemon.url });
    const response = await fetch(server.at('proxy/swarmd/v1/runs/r/send'), post('{}'));
    const writes = daemon.requests.filter(({ method }) => method === 'POST');

    expect([response.status, writes.length]).toEqual([502, 1]);
  });

  it('names the cause and the remedy when the daemon is down', async () => {
    const daemon = await startRecorder();
    const server = await serveScratchPage({ swarmd: daemon.url });
    await daemon.close();

    const response = await fetch(server.at('proxy/swarmd/v1/state'));
    expect(response.status).toBe(502);
    expect((await response.json()).error).toMatch(/Swarm daemon at .*ECONNREFUSED.*Start it/);
  });
});

describe('the GrayMatter proxy', () => {
  it("carries the page's own sign-in, and never the server's or a reverse proxy's", async () => {
    const bus = await startRecorder();
    const env = { SWARMDECK_GRAYMATTER_TOKEN: 'the-watchers' };
    const server = await serveScratchPage({ graymatter: `${bus.url}/api/v1/`, env, watch: false });
    const graph = server.at('proxy/graymatter/v1/swarm-ops/graph');

    await fetch(graph, { headers: { authorization: 'Bearer the-persons' } });
    await fetch(graph, { headers: { authorization: 'Basic dTpw' } });
    await fetch(graph);

    const sent = bus.requests.filter(({ url }) => url === '/api/v1/swarm-ops/graph');
    expect(sent.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer the-persons',
      undefined,
      undefined,
    ]);
  });

  it("hands over a sign-in's cookie as a header, so that the browser stores nothing", async () => {
    const bus = await startRecorder((response) =>
      response.setHeader('set-cookie', ['XSRF-TOKEN=x', 'VALKYR_AUTH=a.b.c; Path=/']).end('{}'),
    );

    const server = await serveScratchPage({ graymatter: bus.url, watch: false });
    const { headers } = await fetch(server.at('proxy/graymatter/v1/auth/login'), post('{}'));

    expect(headers.get('authorization')).toBe('Bearer a.b.c');
    expect(headers.get('set-cookie')).toBeNull();
  });

  it('forwards the approval list that the settings name', async () => {
    const bus = await startRecorder();
    const graymatter = { url: bus.url, approvalListPath: 'v1/inbox' };
    const server = await serveScratchPage({ graymatter, watch: false });

    expect((await fetch(server.at('proxy/graymatter/v1/inbox'))).status).toBe(200);
  });
});

describe.each(['--read-only', 'the read-only key'])('with %s', (way) => {
  async function readOnly() {
    const backend = await startRecorder();
    const sources = { swarmd: backend.url, graymatter: backend.url, watch: false };
    const server = await serveScratchPage({ ...sources, readOnly: way === '--read-only' });
    const { search } = new URL(way === '--read-only' ? server.url : server.readOnlyUrl);

    const at = (route: string, query = '') => `${server.localUrl}${route}${search}${query}`;
    return { backend, at };
  }

  it('the page is told, and no write reaches a backend', async () => {
    const { backend, at } = await readOnly();

    const writes = [
      ...SWARMD_ROUTES.filter(({ method }) => method !== 'GET').map(({ method, path }) => ({
        method,
        route: `proxy/swarmd${path.replace(/:\w+/g, '1')}`,
      })),
      ...[
        'Agent',
        'swarm-ops/command',
        'vaiworkflow/approvals/1/approve',
        'vaiworkflow/approvals/1/reject',
      ].map((path) => ({ method: 'POST', route: `proxy/graymatter/v1/${path}` })),
    ];

    for (const { method, route } of writes) {
      expect((await fetch(at(route), { method })).status, route).toBe(403);
    }

    expect(backend.requests.filter(({ method }) => ['POST', 'DELETE'].includes(method))).toEqual(
      [],
    );
    expect((await (await fetch(at('config.json'))).json()).readOnly).toBe(true);
  });

  it('a person can still sign in, and holds up no terminal prompt by watching', async () => {
    const { backend, at } = await readOnly();

    await fetch(at('proxy/graymatter/v1/auth/login'), post('{}'));
    await fetch(at('proxy/swarmd/v1/state', '&watching=1&%77atching=1'));

    const urls = backend.requests.map(({ url }) => url);
    expect(urls).toEqual(expect.arrayContaining(['/v1/auth/login', '/v1/state']));
  });
});
