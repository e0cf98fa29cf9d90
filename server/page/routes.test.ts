import { describe, expect, it } from 'vitest';
import { call } from '../testing/client.ts';
import { startRecorder } from '../testing/recorder.ts';
import { serveScratchPage } from '../testing/scratch.ts';

async function served(base: string) {
  const backend = await startRecorder();
  const server = await serveScratchPage({ swarmd: backend.url, base });
  const headers = { cookie: `swarmdeck-${server.port}=${server.key}` };

  return { server, get: (path: string) => call(server.port, path, { headers }) };
}

describe.each(['/', '/a/b/'])('the page under %s', (base) => {
  it.each(['', 'index.html', 'sessions/v1.2', 'threads/abc?x=1'])(
    'opens at "%s"',
    async (route) => {
      const { get } = await served(base);
      const { status, body, headers } = await get(base + route);

      expect(status).toBe(200);
      expect(body).toContain(`<base href="${base}">`);
      expect(headers['content-security-policy']).toContain("default-src 'self'");
      expect(headers['content-security-policy']).not.toContain('unsafe');
    },
  );

  it('finds its files, its settings and its backend', async () => {
    const { get } = await served(base);

    expect((await get(`${base}icon.svg`)).body).toBe('<svg/>');
    expect((await get(`${base}assets/app-1.js`)).headers['cache-control']).toContain('immutable');
    expect(JSON.parse((await get(`${base}config.json`)).body).swarmd.rest).toBe('proxy/swarmd/');
    expect(JSON.parse((await get(`${base}proxy/swarmd/v1/health`)).body).ok).toBe(true);
  });

  it('answers 404, not the page, for a script of an older build', async () => {
    const { get } = await served(base);
    expect((await get(`${base}assets/app-0.js`)).status).toBe(404);
  });
});

describe('a sub-path', () => {
  it('gains its last slash, and is all that is served', async () => {
    const { get, server } = await served('a/b');

    expect(server.url).toContain(`:${server.port}/a/b/?key=`);
    expect((await get('/a/b?x=1')).headers.location).toBe('/a/b/?x=1');
    expect((await get('/')).status).toBe(404);
    expect((await get('/proxy/swarmd/v1/health')).status).toBe(404);
  });
});
