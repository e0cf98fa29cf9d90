import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { readTime } from '../../../protocol/time.ts';
import { inputSchema } from '../input.ts';
import { agent, deploy, event, legacy, reply, wrapped } from '../testing/events.ts';
import { NOON, reducing } from '../testing/reducing.ts';
import { decodeFrame, MAX_FRAME_BYTES } from './frame.ts';

const decode = (message) =>
  decodeFrame(typeof message === 'string' ? message : JSON.stringify(message), NOON);

const SECRET = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Hb1J';
const inBothWrappers = (inner) => wrapped({ topic: 'swarm', payload: inner });

describe('a frame', () => {
  it('means the same bare, wrapped, or behind the server’s label', () => {
    const bare = event('task.started', 1);
    const labelled = { payload: `MESSAGE RECEIVED: ${JSON.stringify(bare)}` };
    const { original: _original, ...meaning } = decode(bare);

    expect(meaning).toMatchObject({ shape: 'v0.1', type: 'task.started', at: NOON + 1000 });
    expect(decode(inBothWrappers(bare))).toMatchObject(meaning);
    expect(decode(labelled)).toMatchObject(meaning);
  });

  it('keeps its exact text when it has nothing to hide', () => {
    const body = JSON.stringify(event('task.started', 1), null, 2);
    expect(decode(body).original).toBe(body);
  });

  it.each([
    ['{"token":"abc', 'bad-json'],
    [{ hello: 'world' }, 'unknown-shape'],
    [event('task.started', 0, { eventId: '' }), 'missing-field: eventId'],
    [event('task.started', 0, { version: '0.2', source: null }), 'missing-field: source'],
    [event('task.started', 0, { source: { displayName: 'Nobody' } }), 'bad-field: source'],
    [event('task.started', 0, { payload: [] }), 'bad-field: payload'],
    [event('task.started', 0, { correlationId: 'x'.repeat(513) }), 'bad-field: correlationId'],
    [{ topic: 'presence:join', payload: {} }, 'missing-field: senderId'],
    [{ action: 'register' }, 'missing-field: instanceId'],
  ])('is refused, without being quoted: %j', (message, reason) => {
    expect(decode(message)).toEqual({ kind: 'refused', reason });
  });

  it('is refused past five layers, or past the limit on nested data', () => {
    const layered = (layers) =>
      layers === 1 ? event('git.merged', 0) : wrapped(layered(layers - 1));
    const deep = JSON.stringify(event('git.merged', 0, { data: 'DEEP' }));

    expect(decode(layered(5)).kind).toBe('event');
    expect(decode(layered(6)).reason).toBe('too-deep');
    expect(decode(deep.replace('"DEEP"', '['.repeat(1e5) + ']'.repeat(1e5))).reason).toBe(
      'too-deep',
    );
  });

  it('is refused past a mebibyte, counted in bytes', () => {
    const saying = (text) => decode(event('audit.notice', 0, { data: { text } }));

    expect(saying('a'.repeat(MAX_FRAME_BYTES - 500)).kind).toBe('event');
    expect(saying('é'.repeat(MAX_FRAME_BYTES / 2)).reason).toBe('too-large');
  });

  it('gives a storable input or a refusal, whatever any one of its fields holds', () => {
    const samples = [
      deploy(0, { security: {}, capability: {}, metadata: {}, ttlMs: 1 }),
      event('deploy.approved', 0, { security: { rbac: [] }, parentEventId: 'x' }),
      legacy('command', 0, { action: 'merge', data: '{}', metadata: '{}' }),
      reply('c', 'progress', { result: { sequence: 1, executionState: 'WAITING_APPROVAL' } }),
      { commandId: 'c', targetInstanceId: 't', command: { action: 'merge', payload: {} } },
      { topic: 'presence:join', senderId: 's', payload: { id: 's', capabilities: [] } },
      { agents: [{ instanceId: 'a', lastSeen: 1, metadata: '{}' }] },
      { nodes: [{ id: 'a' }], edges: [{ from: 'a', to: 'b' }] },
      { type: 'event_log', workflowId: 'w', eventLog: { id: 'l' } },
      { type: 'user', payload: 'hello', user: { username: 'u' } },
    ];

    function altered(node, path, value) {
      const names = typeof node === 'object' && node !== null ? Object.keys(node) : [];
      if (path.length === 0 || names.length === 0) return value;

      const name = names[path[0] % names.length];
      return Object.assign(structuredClone(node), {
        [name]: altered(node[name], path.slice(1), value),
      });
    }

    const paths = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });

    const property = fc.property(
      fc.constantFrom(...samples),
      paths,
      fc.jsonValue(),
      (...change) => {
        const bus = reducing();
        const { decoded } = bus.take(JSON.stringify(altered(...change)));

        bus.look();
        if (decoded.kind === 'refused' || decoded.kind === 'ignored') return;
        expect(
          v.safeParse(inputSchema, JSON.parse(JSON.stringify(decoded))).issues,
        ).toBeUndefined();
      },
    );

    fc.assert(property, { seed: 7, numRuns: 1500 });
  });
});

describe('a secret', () => {
  const declared = { security: { containsSecrets: true }, data: { note: SECRET } };

  it.each([
    ['in a command', deploy(0, { data: { command: `API_TOKEN=${SECRET} ./deploy.sh` } })],
    ['under a secret’s name', event('memory.write', 0, { metadata: { password: SECRET } })],
    [
      'in a display name',
      event('task.started', 0, { source: agent('a', { displayName: `ghp_${SECRET}` }) }),
    ],
    ['in an id', event('task.started', 0, { correlationId: `ghp_${SECRET}` })],
    ['in declared data', deploy(0, declared)],
    ['in declared data inside wrappers', inBothWrappers(deploy(0, declared))],
    ['declared in a delivery', { commandId: 'c', command: legacy('command', 0, declared) }],
    ['in legacy data that is JSON text', legacy('event', 0, { data: `{"jwt":"${SECRET}"}` })],
    [
      'in delivered data that is JSON text',
      { commandId: 'c', command: { payload: { data: `{"jwt":"${SECRET}"}` } } },
    ],
    ['in a wrapper’s user', wrapped(event('git.merged', 0), { user: { id: 'u', hash: SECRET } })],
    ['in chat', { type: 'user', payload: `my token: ${SECRET}` }],
    ['in a reply’s output', reply('c', 'failed', { reason: `Bearer ${SECRET} was refused` })],
    ['in a roster', { agents: [{ instanceId: 'a', displayName: `ghp_${SECRET}` }] }],
    ['in a graph', { nodes: [{ id: 'a', label: `ghp_${SECRET}` }] }],
  ])('%s is gone before anything is stored', (_, message) => {
    const decoded = decode(message);

    expect(decoded.kind).not.toBe('refused');
    expect(JSON.stringify(decoded)).not.toContain(SECRET);
  });

  it('leaves a visible mark and the rest of its command', () => {
    const bus = reducing();
    bus.feed(deploy(0, { data: { command: `API_TOKEN=${SECRET} ./deploy.sh && rm -rf /tmp/x` } }));

    expect(bus.decision('thread').exhibits[0].text).toBe(
      `API_TOKEN=‹masked 1› ./deploy.sh && rm -rf /tmp/x`,
    );
  });

  it('in two ids leaves them distinct', () => {
    const [first, second] = ['1', '2'].map((end) =>
      decode(event('task.started', 0, { eventId: `ghp_${SECRET}${end}` })),
    );

    expect(first.id).not.toBe(second.id);
  });
});

describe('a time', () => {
  it.each([
    '2026-03-01T12:00:00Z',
    '2026-03-01T12:00Z',
    '2026-03-01T12:00:00',
    '2026-03-01T12:00:00.000999999Z',
    '2026-03-01T17:30:00+0530',
    '2026-03-01T05:00:00-07:00',
    NOON,
    NOON / 1000,
  ])('is read from %j', (written) => {
    expect(readTime(written)).toBe(NOON);
  });

  it.each(['March 1, 2026', '2026-02-30T12:00:00Z', '2026-03-01T25:00:00Z', '2026-03-01', 1e300])(
    'is not guessed from %j',
    (written) => {
      expect(readTime(written)).toBeUndefined();
    },
  );

  it('over five minutes ahead gives way to the time of arrival', () => {
    expect(decode(event('task.started', 300))).toMatchObject({
      at: NOON + 300_000,
      flags: undefined,
    });
    expect(decode(event('task.started', 301))).toMatchObject({ at: NOON, flags: ['clock-skew'] });
    expect(decode({ agents: [{ instanceId: 'a', lastSeen: NOON + 1e7 }] }).agents[0].at).toBe(NOON);
  });
});
