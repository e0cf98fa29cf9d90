import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { testNetwork } from '../../../model/testing/harness.ts';
import { Bus } from './bus.ts';
import { LinkProblems } from './problems.ts';

/** A link to a bus that, like Spring's, sends no heart-beats and confirms only DISCONNECT. */
function linkToSpring() {
  const states = [];
  const sockets = [];
  const spring = { isFrozen: false };

  function openSocket() {
    const socket = Object.assign(new EventTarget(), { isDead: false, close: vi.fn() });
    const say = (data) =>
      queueMicrotask(() => socket.dispatchEvent(new MessageEvent('message', { data })));

    socket.send = (frame) => {
      if (spring.isFrozen || socket.isDead) return;

      if (frame.startsWith('CONNECT')) say('CONNECTED\nversion:1.2\nheart-beat:0,0\n\n\0');
      if (frame.startsWith('DISCONNECT'))
        say(`RECEIPT\nreceipt-id:${/receipt:(.*)/.exec(frame)[1]}\n\n\0`);
    };

    sockets.push(socket);
    queueMicrotask(() => socket.dispatchEvent(new Event('open')));

    return socket;
  }

  const deps = { ...testNetwork({ graymatter: {} }), credential: null, openSocket };

  new Bus(deps, new LinkProblems({ report: () => {} }), {
    urls: [new URL('ws://bus.test/')],
    topics: ['/topic/agents'],
    message: () => {},
    heard: () => {},
    up: () => states.push('up'),
    down: (state) => states.push(state),
  }).connect();

  return { states, sockets, spring };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

describe('a link to a bus with no heart-beats and no receipts', () => {
  it('is up only after two seconds with no error', async () => {
    const { states } = linkToSpring();

    await vi.advanceTimersByTimeAsync(1999);
    expect(states).toEqual([]);

    await vi.advanceTimersByTimeAsync(1);
    expect(states).toEqual(['up']);
  });

  it('stays up, with no break, while the bus is only idle', async () => {
    const { states, sockets } = linkToSpring();
    await vi.advanceTimersByTimeAsync(315_000);

    expect(states).toEqual(['up']);
    expect(sockets.filter(({ close }) => close.mock.calls.length === 0)).toHaveLength(1);
  });

  it('is stalled within a minute of the bus freezing, and up again when it thaws', async () => {
    const { states, spring } = linkToSpring();

    await vi.advanceTimersByTimeAsync(5000);
    spring.isFrozen = true;
    await vi.advanceTimersByTimeAsync(40_000);
    expect(states).toEqual(['up', 'stalled']);

    spring.isFrozen = false;
    await vi.advanceTimersByTimeAsync(30_000);
    expect(states.at(-1)).toBe('up');
  });

  it('reports a break when only its own socket has died', async () => {
    const { states, sockets } = linkToSpring();

    await vi.advanceTimersByTimeAsync(5000);
    sockets[0].isDead = true;
    await vi.advanceTimersByTimeAsync(40_000);

    expect(states).toEqual(['up', 'stalled', 'up']);
  });
});
