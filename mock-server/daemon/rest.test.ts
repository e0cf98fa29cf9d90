import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startDaemon } from '../index.ts';
import { kept, restClient } from '../testing/clients.ts';

async function started(options = {}) {
  const daemon = await kept(startDaemon(options));
  return { daemon, call: restClient(daemon.url) };
}

describe('the daemon’s token', () => {
  it.each([
    [{ version: '0.5' }, 'wrong', 200],
    [{}, undefined, 200],
    [{}, 'wrong', 401],
    [{ requireToken: true }, undefined, 401],
  ])('with %j, the token %s gets %i', async (options, token, status) => {
    const { daemon } = await started(options);
    const call = restClient(daemon.url, token);

    expect((await call('GET /v1/state')).status).toBe(status);
    expect((await call('GET /v1/health')).status).toBe(200);
  });

  it('can be found in its home folder, also after it has changed', async () => {
    const home = mkdtempSync(join(tmpdir(), 'daemon-home-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const { daemon } = await started({ home, requireToken: true });
    const old = daemon.token;

    daemon.rotateToken();
    const { url } = JSON.parse(readFileSync(join(home, 'daemon.json'), 'utf8'));
    const token = readFileSync(join(home, 'token'), 'utf8').trim();

    expect((await restClient(url, token)('GET /v1/state')).status).toBe(200);
    expect((await restClient(url, old)('GET /v1/state')).status).toBe(401);
  });
});

describe('the daemon’s asks', () => {
  it('answers a second answer to a run with 200, and keeps the first', async () => {
    const { daemon, call } = await started();
    const ask = daemon.askRunPermission();
    const route = `POST /v1/runs/${ask.run.run.id}/permissions/${ask.id}`;

    await call(route, { allow: 'true' });
    const second = await call(route, { allow: true });

    expect(second.status).toBe(200);
    expect((await ask.answer).result).toBe('denied');
    expect(daemon.answers.all()).toMatchObject([{ result: 'denied' }, { stray: true }]);
  });

  it('cuts a long command in the event, but not in the list', async () => {
    const { daemon, call } = await started();
    const command = `${'true && '.repeat(100)}false`;
    daemon.askRunPermission({ command });

    expect(daemon.events().at(-1).payload.display).toHaveLength(300);
    expect((await call('GET /v1/runs')).body[0].pending[0].display).toBe(command);
  });

  it('holds a terminal’s prompt only within 12 s of a watching poll, and only for 30 s', async () => {
    let now = Date.now();
    const { daemon, call } = await started({ now: () => now });

    await call('GET /v1/state');
    expect((await daemon.askInteractive().answer).result).toBe('terminal');

    await Promise.all([daemon.watched(), call('GET /v1/state?watching=1')]);
    const held = daemon.askInteractive();
    expect((await call('GET /v1/state')).body.permissions).toMatchObject([{ id: held.id }]);

    now += 30_000;
    expect((await held.answer).result).toBe('terminal');
    expect(daemon.isWatched()).toBe(false);
    expect((await call(`POST /v1/permissions/${held.id}`, { allow: true })).status).toBe(404);
  });

  it('gives the agent a form’s text answers alone', async () => {
    const { daemon, call } = await started();
    const questions = [{ question: 'Which?', options: ['A', 'B'] }];
    const form = daemon.askForm({ questions, assumeWatched: true });

    await call(`POST /v1/permissions/${form.id}`, {
      allow: true,
      answers: { 'Which?': 'A', x: 1 },
    });

    expect((await form.answer).answers).toEqual({ 'Which?': 'A' });
  });

  it('keeps a question over a restart, and takes one answer that is not blank', async () => {
    const { daemon, call } = await started();
    const question = daemon.askQuestion();
    const answer = async (text) =>
      (await call(`POST /v1/questions/${question.id}/answer`, { text, by: 'owner' })).status;
    daemon.restart();

    expect([await answer(' '), await answer('Yes'), await answer('No')]).toEqual([409, 200, 409]);
    expect(await question.answer).toMatchObject({ message: 'Yes', by: 'owner' });
  });

  it('has no questions, held prompts or messages as 0.5', async () => {
    const { daemon, call } = await started({ version: '0.5' });

    expect(() => daemon.askQuestion()).toThrow('0.5 has no questions');
    expect((await call('GET /v1/state')).body).not.toHaveProperty('permissions');
    expect((await call('POST /v1/messages', {})).body).toBe('404 Not Found');
  });
});

describe('the daemon’s state', () => {
  it('is not sent again while its ETag holds', async () => {
    const { daemon, call } = await started({ seeded: true });
    const known = { 'if-none-match': (await call('GET /v1/state')).headers.get('etag') };

    expect((await call('GET /v1/state', undefined, known)).status).toBe(304);
    daemon.session();
    expect((await call('GET /v1/state', undefined, known)).status).toBe(200);
  });

  it('is seeded with sessions in each resting state, one of unknown cost', async () => {
    const { sessions } = (await (await started({ seeded: true })).call('GET /v1/state')).body;

    expect(sessions.map(({ state }) => state)).toEqual(['waiting', 'idle', 'ended']);
    expect(sessions.filter(({ costUsd }) => costUsd === null)).toHaveLength(1);
  });
});

describe('a faulty route', () => {
  async function withClaim() {
    const { daemon, call } = await started();
    const project = daemon.project();
    const claim = project.claim({ task: 'APP-1' });
    const release = () => call('POST /v1/claims/release', { projectId: project.id, task: 'APP-1' });
    return { daemon, claim, release };
  }

  it('fails as often as told, with no effect', async () => {
    const { daemon, claim, release } = await withClaim();
    daemon.failRoute('POST /v1/claims/release', { times: 1 });

    expect(await release()).toMatchObject({ status: 500, body: 'Internal Server Error' });
    expect(claim.state).toBe('held');
    expect((await release()).status).toBe(200);
  });

  it('takes effect only once it is let go', async () => {
    const { daemon, claim, release } = await withClaim();
    const letGo = daemon.holdRoute(/release/);
    const reply = release();

    await daemon.requests.waitFor();
    await restClient(daemon.url)('GET /v1/health');
    expect(claim.state).toBe('held');

    letGo();
    expect((await reply).status).toBe(200);
  });

  it('takes effect although its reply is lost', async () => {
    const { daemon, claim, release } = await withClaim();
    daemon.loseReplies('POST /v1/claims/release');

    await expect(release()).rejects.toThrow();
    expect(claim.state).toBe('released');
  });
});
