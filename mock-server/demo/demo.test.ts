import { gunzipSync } from 'node:zlib';
import { unpackTar } from 'modern-tar';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { verifyBundle } from '../../src/chio/verify.ts';
import { events, startDemo } from '../index.ts';
import { kept, restClient, stompClient } from '../testing/clients.ts';

const MINUTE = 60_000;
const TOPICS = [
  'messages',
  'statuses',
  'agents',
  'agent-commands',
  'git-activity',
  'swarm-graph',
  'workflow-monitoring',
].map((name) => `/topic/${name}`);

async function openPage(demo) {
  const page = await stompClient(`${demo.graymatterUrl.replace('http', 'ws')}/swarm`);
  page.subscribe(...TOPICS);

  const seen = (type, matches = (_) => true) =>
    page.messages.waitFor((message) => message.type === type && matches(message));

  return {
    ...page,
    seen,
    rest: restClient(demo.graymatterUrl),
    daemon: restClient(demo.swarmdUrl, demo.swarmdToken),
    answer: (message) => page.send('/app/chat', events.wrapped(message)),
    request: (environment) =>
      seen('swarm.deploy.requested', ({ workspace }) => workspace.environment === environment),
    inThread: ({ correlationId }) =>
      page.messages.all().filter((message) => message.correlationId === correlationId),
  };
}

async function watchDemo(options = {}) {
  return openPage(await kept(startDemo({ speed: 50, ...options })));
}

async function command(page, targetInstanceId, action) {
  const request = { targetInstanceId, message: { payload: { action } } };
  const { commandId } = (await page.rest('POST /v1/swarm-ops/command', request)).body;

  return page.messages.waitFor(
    (reply) => reply.commandId === commandId && ['completed', 'rejected'].includes(reply.status),
  );
}

describe('the demo', () => {
  it.each(['0.5', 'newest'])(
    'opens with two deploys and a run waiting, as daemon %s',
    async (daemonVersion) => {
      const page = await watchDemo({ speed: 1, daemonVersion });

      expect((await page.request('loki')).target.agentId).toBe('valklaw');
      expect((await page.request('production')).target.agentId).toBe('shipper');
      expect((await page.daemon('GET /v1/runs')).body[0].pending).toHaveLength(1);
    },
  );

  it('carries a proof of the graph that it names, which verifies under the demo’s keys', async () => {
    const demo = await kept(startDemo());
    const { payload } = await (await openPage(demo)).request('production');
    const { graphId, graphSha256, archiveBase64 } = payload.data.proofBundle;

    const entries = await unpackTar(gunzipSync(Buffer.from(archiveBase64, 'base64')));
    const files = new Map(entries.map(({ header, data }) => [header.name, data]));
    const { verdict } = await verifyBundle(files, { ...demo, nowMs: Date.now() });

    expect(verdict).toMatchObject({ verdict: 'verified', report: { graphId } });
    expect(graphSha256).toMatch(/^[0-9a-f]{64}$/);
  });

  it('acknowledges an approval, and then deploys', async () => {
    const page = await watchDemo();
    const request = await page.request('production');
    const approval = events.approval(request);

    page.answer(approval);
    await page.seen('swarm.deploy.production-completed');

    expect(await page.seen('swarm.command.ack')).toMatchObject({
      correlationId: request.correlationId,
      parentEventId: approval.eventId,
    });
  });

  it('does not take a yes without production authority, and stands down on a no', async () => {
    const page = await watchDemo();
    const request = await page.request('production');

    page.answer(events.approval(request, { security: { productionAllowed: false } }));
    page.answer(events.denial(request));
    await page.seen('swarm.task.canceled');

    const types = new Set(page.inThread(request).map(({ type }) => type));
    expect(types).toContain('swarm.audit.notice');
    expect(types).not.toContain('swarm.command.ack');
  });

  it('has an agent take up the record that is made for it', async () => {
    const page = await watchDemo();
    const fromScout = ({ source }) => source.instanceId === 'scout-01';
    expect(
      (await page.seen('swarm.presence.heartbeat', fromScout)).source.agentRecordId,
    ).toBeUndefined();

    const { id } = (await page.rest('POST /v1/Agent', { name: 'scout-01' })).body;

    const linked = await page.seen(
      'swarm.presence.heartbeat',
      ({ source }) => source.agentRecordId === id,
    );
    expect(linked.source.instanceId).toBe('scout-01');
  });

  it('frees the stuck agent with the command that its reason names', async () => {
    const page = await watchDemo();
    const blocked = await page.seen('swarm.task.blocked');
    const action = blocked.payload.data.reason.match(/command (\S+)\.$/)[1];

    await command(page, blocked.source.instanceId, action);

    await page.seen('swarm.task.completed', (done) => done.correlationId === blocked.correlationId);
  });

  it('has the bridge run what it advertises, unless that needs an approval', async () => {
    const page = await watchDemo();
    const actions = ['pr.review', 'dance', 'production.deploy'];

    expect(
      await Promise.all(actions.map((action) => command(page, 'codex-build-host', action))),
    ).toMatchObject([
      { type: 'ACK', status: 'completed' },
      { type: 'NACK', reason: 'action_not_advertised_by_agent' },
      { type: 'NACK', reason: 'protected_action_requires_canonical_human_approval' },
    ]);
  });

  it('answers a roll call in both generations, without waiting for the next heartbeat', async () => {
    const start = Date.now();
    const page = await watchDemo({ speed: 0.001 });
    const present = new Set();

    page.answer(events.event('presence.rollcall', events.person()));

    await page.messages.waitFor(({ payload, timestamp, source, from }) => {
      const isNewBeat = payload?.action === 'heartbeat' && Date.parse(timestamp) >= start;
      if (isNewBeat) present.add((source ?? from).instanceId);
      return present.size === 9;
    });
    expect([...present]).toEqual(expect.arrayContaining(['scout-01', 'codex-build-host']));
  });

  it('has a run act on a denial and its reason', async () => {
    const { daemon } = await watchDemo({ speed: 1 });
    const [run] = (await daemon('GET /v1/runs')).body;

    const route = `POST /v1/runs/${run.id}/permissions/${run.pending[0].requestId}`;
    await daemon(route, { allow: false, message: 'Open a pull request' });

    const { turns } = (await daemon(`GET /v1/sessions/${run.sessionId}/events`)).body;
    expect(turns.at(-1).text).toContain('Open a pull request');
  });

  it('tells the same history for the same seed, and another for another', async () => {
    async function firstFeature(seed) {
      const page = await watchDemo({ seed, speed: 1 });
      const opened = await page.seen('swarm.git.merged');
      const assigned = await page.seen(
        'swarm.task.assigned',
        (task) => task.correlationId === opened.correlationId,
      );
      return assigned.payload.data.title;
    }

    const [first, again, other] = await Promise.all([7, 7, 8].map(firstFeature));
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });

  it('is still lively after half an hour alone, with a short queue that a late page sees', async () => {
    const errors = vi.spyOn(console, 'error');
    onTestFinished(() => errors.mockRestore());

    const demo = await kept(startDemo({ speed: 600 }));
    const early = await openPage(demo);
    const streams = new Set();
    const halfHour = Date.parse((await early.request('loki')).timestamp) + 30 * MINUTE;

    await early.messages.waitFor(({ type, timestamp }) => {
      streams.add(type?.match(/^swarm\.(\w+)/)?.[1] ?? type);
      return type === 'swarm.git.merged' && Date.parse(timestamp) > halfHour;
    });

    const late = await openPage(demo);
    await Promise.all([
      late.request('loki'),
      late.request('production'),
      late.seen('swarm.task.blocked'),
    ]);

    const threadsOf = (pattern) =>
      new Set(
        [...early.messages.all(), ...late.messages.all()]
          .filter(({ type }) => pattern.test(type))
          .map(({ correlationId }) => correlationId),
      );
    const denied = threadsOf(/\.denied$/);
    const open = [...threadsOf(/\.requested$/)].filter((thread) => !denied.has(thread));
    const state = (await late.daemon('GET /v1/state')).body;

    expect([...streams]).toEqual(
      expect.arrayContaining([
        'task',
        'git',
        'crm',
        'cms',
        'memory',
        'audit',
        'deploy',
        'event_log',
      ]),
    );
    expect(open.length).toBeLessThanOrEqual(4);
    expect(state.questions).toHaveLength(1);
    expect(state.openIncidents).toBeLessThanOrEqual(9);
    expect((await late.daemon('GET /v1/runs')).body.length).toBeLessThanOrEqual(1);
    expect(errors).not.toHaveBeenCalled();
  });
});
