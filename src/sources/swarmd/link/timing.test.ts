import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { anAnswer } from '../../../model/testing/decisions.ts';
import { runSource } from '../../../model/testing/harness.ts';
import { swarmd } from '../index.ts';
import { MAX_FRAME_LENGTH } from './frames.ts';
import { MAX_CATCH_UP } from './position.ts';
import { FIRST_BYTES_WITHIN_MS, STALL_AFTER_MS } from './streamConnection.ts';

const PING = 'event: ping\ndata: \n\n';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

const frame = (seq, data) => `event: x\ndata: ${data}\nid: ${seq}\n\n`;
const event = (seq, payload = {}) => frame(seq, JSON.stringify({ seq, type: 'x', payload }));

/** A daemon with no sockets, whose stream says only what a test writes, so the clock can be faked. */
async function connectToScript() {
  const daemon = { up: true, head: 0, runs: [], requests: [], write: (_text) => {} };

  vi.stubGlobal('fetch', async (address, { signal }) => {
    const { pathname } = new URL(address);
    daemon.requests.push(pathname);
    if (!daemon.up) throw new TypeError('fetch failed');

    if (pathname === '/v1/runs') return Response.json(daemon.runs);
    if (pathname !== '/v1/events')
      return Response.json({ ok: true, seq: daemon.head, projects: [], sessions: [] });

    const body = new ReadableStream({
      start(controller) {
        daemon.write = (text) =>
          controller.enqueue(typeof text === 'string' ? Buffer.from(text) : text);
        signal.addEventListener('abort', () => controller.error(signal.reason));
      },
    });

    return new Response(body);
  });

  const page = runSource(swarmd, { config: { swarmd: { rest: '/' } }, now: () => 1_000 });
  await pass(0);

  async function say(...texts) {
    for (const text of texts) daemon.write(text);
    await pass(0);
  }

  return { daemon, page, say };
}

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe('a silent stream', () => {
  it('reads stalled after two missed keep-alives, and blames a proxy if requests get through', async () => {
    const { page, say } = await connectToScript();
    await say(PING);

    await pass(STALL_AFTER_MS - 1);
    await say(PING);
    await pass(STALL_AFTER_MS - 1);
    expect(page.status.state).toBe('live');

    await pass(1);
    expect(page.status).toMatchObject({
      state: 'stalled',
      problems: [{ cause: expect.stringContaining('a proxy is buffering') }],
    });
  });

  it('stays stalled through its retries when not even the first ping arrives', async () => {
    const { daemon, page, say } = await connectToScript();

    await pass(FIRST_BYTES_WITHIN_MS + 1_000);
    expect(page.status.state).toBe('stalled');
    expect(daemon.requests.filter((path) => path === '/v1/events')).toHaveLength(2);

    await say(PING);
    expect(page.status).toMatchObject({ state: 'live', problems: [] });
  });

  it('is retried for ever, and no proxy is blamed when nothing answers', async () => {
    const { daemon, page, say } = await connectToScript();
    await say(PING);
    daemon.up = false;

    await pass(STALL_AFTER_MS);
    expect(page.status.problems).toMatchObject([{ cause: expect.stringContaining('keep-alives') }]);

    await pass(3_600_000);
    daemon.requests.length = 0;
    await pass(10_000);
    expect(daemon.requests).toContain('/v1/health');
  });
});

describe('a frame', () => {
  it('may be split anywhere, even within a character', async () => {
    const { page, say } = await connectToScript();
    const bytes = Buffer.from(PING + event(1, { summary: 'ça ✓\u2028🙂' }));

    await say(...[...bytes].map((byte) => Uint8Array.of(byte)));

    expect([...page.look().events.values()]).toMatchObject([{ summary: 'ça ✓\u2028🙂' }]);
  });

  it('is counted without being quoted if it cannot be read, and the stream goes on', async () => {
    const { page, say } = await connectToScript();
    const deep = `${'['.repeat(100)}${']'.repeat(100)}`;

    await say(PING, frame(1, `{"token": "${TOKEN}`), frame(2, 'null'), frame(3, deep), event(4));

    expect(page.refusals).toEqual([
      'An event is not JSON',
      'An event lacks its number or its type',
      'An event is nested more than 64 deep',
    ]);
    expect(page.look().events.size).toBe(1);
    expect(page.gaps).toEqual([]);
  });

  it('is skipped if it is too long, and not asked for again', async () => {
    const { page, say } = await connectToScript();

    await say(PING, `data: ${'x'.repeat(MAX_FRAME_LENGTH)}`);
    await say(event(2), PING);

    expect(page.refusals).toEqual(['An event is over 4,000,000 characters']);
    expect(page.look().events.size).toBe(1);
  });
});

describe('what cannot be shown', () => {
  it('is marked as a gap when we are too far behind to replay it', async () => {
    const { daemon, page } = await connectToScript();

    daemon.head = MAX_CATCH_UP + 7;
    page.connection.wake();
    await pass(0);

    expect(page.gaps).toMatchObject([{ reason: expect.stringContaining('7 events skipped') }]);
  });

  it('is named on the link when it is a request, and hides no other', async () => {
    const { daemon, page, say } = await connectToScript();
    daemon.runs = [{ id: 'run1', pending: [{ requestId: 5 }, { requestId: 'r1', askedAt: 0 }] }];

    await say(PING);
    await pass(20_000);

    expect(page.look().decisions.all()).toMatchObject([{ id: 'r1', open: true }]);
    expect(page.status.blindSpots).toEqual([expect.stringContaining('could not be read')]);
    expect(page.refusals).toHaveLength(1);
  });
});

describe('with the clock held still', () => {
  it('a burst of events costs a few polls, not one each', async () => {
    const { daemon, say } = await connectToScript();
    await say(PING);
    daemon.requests.length = 0;

    for (let seq = 1; seq <= 100; seq += 1) {
      await say(frame(seq, JSON.stringify({ seq, type: 'claim.renewed' })));
      await pass(10);
    }

    expect(daemon.requests.filter((path) => path === '/v1/state').length).toBeLessThanOrEqual(4);
  });

  it('an answer that meets silence still turns unconfirmed', async () => {
    const { daemon, page, say } = await connectToScript();
    daemon.runs = [{ id: 'run1', pending: [{ requestId: 'r1', tool: 'Bash', askedAt: 0 }] }];
    await say(PING);

    const card = () => page.look().decisions.all()[0];
    await page.connection.act({ type: 'answer', answer: anAnswer(card()) });

    await pass(9_999);
    expect(card().delivery.state).toBe('sent');
    await pass(1);
    expect(card().delivery.state).toBe('unconfirmed');
  });
});
