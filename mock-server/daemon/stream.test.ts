import { describe, expect, it } from 'vitest';
import { startDaemon } from '../index.ts';
import { kept, restClient, sseClient } from '../testing/clients.ts';

async function daemonWith(count, options = {}) {
  const daemon = await kept(startDaemon(options));
  const emit = (times = 1) => Array.from({ length: times }, () => daemon.emit({ type: 'tick' }));
  const open = (query = '', headers = {}) => sseClient(`${daemon.url}/v1/events?${query}`, headers);

  emit(count);
  return { daemon, emit, open, call: restClient(daemon.url) };
}

describe('the daemon’s stream', () => {
  it('replays the last 200 when no seq is given, whatever Last-Event-ID says', async () => {
    const { open } = await daemonWith(250);
    const frames = await (await open('since=0', { 'last-event-id': '240' })).through('ping');

    expect([frames[0], frames.length]).toEqual([51, 201]);
  });

  it('stops a replay at its cap without a word, and goes on live', async () => {
    const { open, emit } = await daemonWith(10, { replayCap: 3 });
    const stream = await open('since=1');
    emit();

    expect(await stream.through(11)).toEqual([2, 3, 4, 'ping', 11]);
  });

  it('has holes where old events were pruned around an incident', async () => {
    const { daemon, open, emit } = await daemonWith(2);
    daemon
      .project()
      .incident({ rule: 'shared_tree', action: 'ask', command: 'git add', reason: '' });
    emit(3);
    daemon.prune(5);

    expect(await (await open('since=0.5')).through('ping')).toEqual([3, 6, 'ping']);
  });

  it('numbers from 1 again after a reset', async () => {
    const { daemon, open, emit } = await daemonWith(5);
    daemon.reset();
    const stream = await open('since=5');
    emit();

    expect(await stream.through(1)).toEqual(['ping', 1]);
  });

  it('keeps tool input off the wire, and clips it in the detail', async () => {
    const { daemon, open, call } = await daemonWith(0);
    daemon.session().callTool('Write', { file_path: 'a.txt', content: 'é'.repeat(3_000) });

    const onWire = await (await open()).frames.waitFor(({ seq }) => seq === 2);
    const { toolInput } = (await call('GET /v1/events/2')).body.payload;

    expect(onWire.payload).not.toHaveProperty('toolInput');
    expect(toolInput).toMatchObject({ truncated: true, bytes: 3_034 });
    expect(toolInput.preview).toHaveLength(2_048);
  });

  it.each([
    ['repeat', 1, [1, 1, 2, 3, 4]],
    ['reorder', 3, [3, 2, 1, 4]],
    ['drop', 2, [3, 4]],
  ])('can %s frames', async (fault, count, expected) => {
    const { daemon, open, emit } = await daemonWith(0);
    const stream = await open();
    daemon[fault](count);
    emit(4);

    expect(await stream.through(4)).toEqual(['ping', ...expected]);
  });

  it('lets later frames overtake delayed ones, which arrive on healing', async () => {
    const { daemon, open, emit } = await daemonWith(0);
    const stream = await open();

    daemon.delay(3_600_000);
    emit();
    daemon.delay(0);
    emit();
    daemon.heal();

    expect(await stream.through(1)).toEqual(['ping', 2, 1]);
  });

  it('stalls the open streams but not new ones, and loses nothing', async () => {
    const { daemon, open, emit } = await daemonWith(0);
    const stalled = await open();
    await stalled.through('ping');

    const resume = daemon.stall();
    emit();
    await (await open()).through(1);
    expect(stalled.frames.all()).toEqual(['ping']);

    resume();
    expect(await stalled.through(1)).toEqual(['ping', 1]);
  });

  it('sends headers and nothing more from behind a buffering proxy', async () => {
    const { daemon, open, call } = await daemonWith(1);
    const flush = daemon.bufferStreams();
    const stream = await open();

    expect((await call('GET /v1/state')).body.seq).toBe(1);
    expect(stream.frames.all()).toEqual([]);

    flush();
    expect(await stream.through('ping')).toEqual([1, 'ping']);
  });

  it('is unreachable while stopped, and then has its events but not its runs', async () => {
    const { daemon, open, call } = await daemonWith(0);
    const ask = daemon.askRunPermission();
    const stream = await open();
    const stored = daemon.events();

    daemon.stop();
    await stream.through('closed');
    await expect(call('GET /v1/health')).rejects.toThrow();
    daemon.start();

    expect((await ask.answer).result).toBe('withdrawn');
    expect((await call('GET /v1/runs')).body).toEqual([]);
    expect(daemon.events().slice(0, stored.length)).toEqual(stored);
  });
});
