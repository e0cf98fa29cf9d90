import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { testNetwork } from '../../../model/testing/harness.ts';
import { openSession, sendFrameOf, socketUrls } from './session.ts';

const owner = { secret: 'opaque-secret', identity: { username: 'owner' } };

/** A session on a socket whose far end is the test. */
function open(settings = {}, credential = owner) {
  const socket = Object.assign(new EventTarget(), { send: vi.fn(), close: vi.fn() });
  const openSocket = vi.fn(() => socket);
  const deps = {
    ...testNetwork({ graymatter: settings }, 'https://deck.test/a/b/'),
    openSocket,
    credential,
  };
  const listener = { connected: vi.fn(), message: vi.fn(), ended: vi.fn() };

  openSession(deps, socketUrls(deps)[0], listener);
  socket.dispatchEvent(new Event('open'));

  const say = (data) => socket.dispatchEvent(new MessageEvent('message', { data }));
  const accept = () => say('CONNECTED\nversion:1.2\nheart-beat:10000,10000\n\n\0');

  return { socket, url: openSocket.mock.calls[0][0], listener, say, accept };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

describe('a session', () => {
  it.each(['refused', 'error'])('leaves no STOMP escape in the reason for "%s"', (how) => {
    const { listener, say, accept } = open();
    if (how === 'error') accept();

    say('ERROR\nmessage:Unauthorized\\c token expired\n\n\0');

    expect(listener.ended).toHaveBeenCalledWith({ how, said: 'Unauthorized: token expired' });
  });

  it('dials the proxy under the page’s base, with the token in the URL only if asked', async () => {
    const proxy = 'wss://deck.test/a/b/proxy/graymatter/swarm';

    expect(open().url).toBe(proxy);
    expect(open({ tokenInQuery: true }).url).toBe(`${proxy}?token=opaque-secret`);
  });

  it('stays up on messages alone, which a busy bus sends in place of heart-beats', async () => {
    const { listener, say, accept } = open();
    accept();

    for (let second = 0; second < 60; second += 1) {
      await vi.advanceTimersByTimeAsync(1000);
      say('MESSAGE\nsubscription:0\n\n{}\0');
    }

    expect(listener.ended).not.toHaveBeenCalled();
    expect(listener.message).toHaveBeenCalledTimes(60);
  });

  it('stays up for ten minutes on heart-beats alone, and sends its own', async () => {
    const { socket, listener, say, accept } = open();
    accept();

    for (let beat = 0; beat < 60; beat += 1) {
      await vi.advanceTimersByTimeAsync(10_000);
      say('\n');
    }

    expect(listener.ended).not.toHaveBeenCalled();
    expect(socket.send.mock.calls.filter(([data]) => data === '\n')).toHaveLength(60);
  });

  it('names a broker’s virtual host, and doubles a backslash as RabbitMQ needs', () => {
    const { socket } = open(
      { profile: 'broker', brokerHost: 'agents' },
      { ...owner, secret: 'a\\b' },
    );
    expect(socket.send.mock.calls[0][0]).toContain('host:agents\nlogin:owner\npasscode:a\\\\b\n');
  });

  it('sends ValkyrAI nothing over 64 KiB, counted in bytes once it is wrapped', () => {
    const fits = (event) => sendFrameOf(testNetwork({ graymatter: {} }), event) !== undefined;
    expect(['a', 'é', '"'].map((letter) => fits(letter.repeat(40_000)))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('ends when heart-beats stop', async () => {
    const { listener, accept } = open();

    accept();
    await vi.advanceTimersByTimeAsync(30_000);

    expect(listener.ended.mock.calls).toEqual([[{ how: 'silent' }]]);
  });

  it('ends when its CONNECT is never answered', async () => {
    const { listener } = open();
    await vi.advanceTimersByTimeAsync(10_000);

    expect(listener.ended.mock.calls).toEqual([[{ how: 'unanswered' }]]);
  });

  it('does not take an outage for a refused sign-in', async () => {
    const { listener, say } = open();
    say('ERROR\nmessage:Broker not available.\n\n\0');

    expect(listener.ended.mock.calls).toMatchObject([[{ how: 'error' }]]);
  });

  it('does not repeat a credential that a refusal quotes', async () => {
    const { listener, say } = open();
    say('ERROR\nmessage:Bad CONNECT\n\nNo such session opaque-secret\0');

    expect(listener.ended.mock.calls).toMatchObject([
      [{ how: 'refused', said: 'Bad CONNECT: No such session …' }],
    ]);
  });
});
