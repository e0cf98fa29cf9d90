import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { testNetwork } from '../../../model/testing/harness.ts';
import { StompSession, socketUrls } from './session.ts';

const credential = { secret: 'opaque-secret', identity: { username: 'owner' } };

/** A session on a socket whose far end is the test. */
async function open(settings = {}) {
  const methods = { send: vi.fn(), close: vi.fn(), terminate: vi.fn() };
  const socket = Object.assign(new EventTarget(), methods, { readyState: 1 });
  const openSocket = vi.fn(() => socket);
  const network = {
    ...testNetwork({ graymatter: settings }, 'https://deck.test/a/b/'),
    openSocket,
  };
  const listener = { connected: vi.fn(), message: vi.fn(), heartbeat: vi.fn(), ended: vi.fn() };

  const session = new StompSession(network, socketUrls(network)[0], credential, listener);
  await vi.advanceTimersByTimeAsync(0);

  const say = (data) => socket.onmessage({ data });
  const accept = () => say('CONNECTED\nversion:1.2\nheart-beat:10000,10000\n\n\0');

  return { session, socket, url: openSocket.mock.calls[0][0], listener, say, accept };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

describe('a session', () => {
  it('dials the proxy under the page’s base, with the token in the URL only if asked', async () => {
    const proxy = 'wss://deck.test/a/b/proxy/graymatter/swarm';

    expect((await open()).url).toBe(proxy);
    expect((await open({ tokenInQuery: true })).url).toBe(`${proxy}?token=opaque-secret`);
  });

  it('stays up on messages alone, which a busy bus sends in place of heart-beats', async () => {
    const { session, listener, say, accept } = await open();
    accept();
    session.subscribe('0');

    for (let second = 0; second < 60; second += 1) {
      await vi.advanceTimersByTimeAsync(1000);
      say('MESSAGE\nsubscription:0\n\n{}\0');
    }

    expect(listener.ended).not.toHaveBeenCalled();
    expect(listener.message).toHaveBeenCalledTimes(60);
  });

  it('stays up for ten minutes on heart-beats alone, and sends its own', async () => {
    const { socket, listener, say, accept } = await open();
    accept();

    for (let beat = 0; beat < 60; beat += 1) {
      await vi.advanceTimersByTimeAsync(10_000);
      say('\n');
    }

    expect(listener.ended).not.toHaveBeenCalled();
    expect(socket.send.mock.calls.filter(([data]) => data === '\n')).toHaveLength(60);
  });

  it('delivers nothing for a subscription that is closed', async () => {
    const { session, listener, say, accept } = await open();
    const message = (body) => say(`MESSAGE\nsubscription:%2Ftopic%2Fa\n\n${body}\0`);
    accept();

    session.subscribe('/topic/a');
    message('open');
    session.unsubscribe('/topic/a');
    message('closed');

    expect(listener.message.mock.calls).toEqual([['open']]);
  });

  it('ends when heart-beats stop', async () => {
    const { listener, accept } = await open();

    accept();
    await vi.advanceTimersByTimeAsync(30_000);

    expect(listener.ended.mock.calls).toEqual([[{ how: 'silent' }]]);
  });

  it('ends when its CONNECT is never answered', async () => {
    const { listener } = await open();
    await vi.advanceTimersByTimeAsync(10_000);

    expect(listener.ended.mock.calls).toEqual([[{ how: 'unanswered' }]]);
  });

  it('does not take an outage for a refused sign-in', async () => {
    const { listener, say } = await open();
    say('ERROR\nmessage:Broker not available.\n\n\0');

    expect(listener.ended.mock.calls).toMatchObject([[{ how: 'error' }]]);
  });

  it('does not repeat a credential that a refusal quotes', async () => {
    const { listener, say } = await open();
    say('ERROR\nmessage:Bad CONNECT\n\nNo such session opaque-secret\0');

    expect(listener.ended.mock.calls).toMatchObject([
      [{ how: 'refused', said: 'Bad CONNECT: No such session …' }],
    ]);
  });
});
