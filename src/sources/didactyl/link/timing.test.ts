import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { author, T0 } from '../testing/notes.ts';
import { OutboxSender } from './outboxSender.ts';
import { PROBE_EVERY_MS, RelayConnector } from './relayConnector.ts';
import { REPLY_WITHIN_MS, RelaySocket } from './relaySocket.ts';
import { OVERLAP_SECONDS, ResumePoint } from './resume.ts';
import { MAX_BACKLOG, VerifyQueue } from './verifyQueue.ts';

const writer = author('writer', { unsigned: true });

class FakeSocket extends EventTarget {
  sent = [];
  send = (text) => this.sent.push(JSON.parse(text));
  close() {}
  receive = (...frame) =>
    this.dispatchEvent(new MessageEvent('message', { data: JSON.stringify(frame) }));
}

const listener = () => ({
  heard() {},
  event() {},
  unreadable() {},
  dropped() {},
  opened() {},
  lost() {},
});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('the resume point', () => {
  it.each([
    ['a week ahead does not move it', T0 + 600_000, T0 - 100],
    ['a few minutes ahead moves it only to the present', T0 + 600, T0],
  ])('a note dated %s', (_, date, expected) => {
    const resume = new ResumePoint();
    for (const at of [T0 - 100, date]) resume.saw(writer.note('', [], at), T0 * 1000);
    resume.advance(['read']);

    expect(resume.since(['read'])).toBe(expected - OVERLAP_SECONDS);
    expect(resume.since(['read', 'never read'])).toBeUndefined();
  });
});

describe('a silent relay', () => {
  it('is called stalled and dialled again', async () => {
    const sockets = [];
    const connector = new RelayConnector(
      () => sockets[sockets.push(new FakeSocket()) - 1],
      listener(),
    );
    connector.connect();
    sockets[0].dispatchEvent(new Event('open'));
    sockets[0].receive('EOSE', sockets[0].sent[0][1]);

    await vi.advanceTimersByTimeAsync(PROBE_EVERY_MS + REPLY_WITHIN_MS - 1);
    expect(connector.state).toBe('open');
    await vi.advanceTimersByTimeAsync(1);
    expect(connector.state).toBe('stalled');

    await vi.advanceTimersByTimeAsync(1000);
    expect(sockets).toHaveLength(2);
  });

  it('is sent the same note again when no OK comes', async () => {
    const socket = new FakeSocket();
    const note = writer.note('Hello');
    const accepted = vi.fn();
    new OutboxSender(new RelaySocket(socket, listener()), {
      unsent: () => [note],
      accepted,
    }).deliver();

    await vi.advanceTimersByTimeAsync(REPLY_WITHIN_MS + 1000);
    expect(socket.sent).toEqual([
      ['EVENT', note],
      ['EVENT', note],
    ]);

    socket.receive('OK', note.id, true, 'duplicate: have it');
    await vi.advanceTimersByTimeAsync(0);
    expect(accepted).toHaveBeenCalledWith(note.id);
  });
});

describe('checking a backlog of signatures', () => {
  const arrivals = Array.from({ length: 1000 }, (_, n) => ({
    event: writer.note(`${n}`),
    relay: 'r',
  }));

  it('lets other work run every few milliseconds, and hands over in few lumps', async () => {
    let checked = 0;
    vi.useRealTimers();
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => checked);

    // Each check takes one millisecond of this clock.
    const accept = vi.fn();
    const verifyQueue = new VerifyQueue(
      { verifiedSig() {}, pauseMs: () => 250, accept },
      Promise.resolve(() => ++checked > 0),
    );

    const turns = [0];
    const otherSource = setInterval(() => turns.push(checked));
    for (const arrival of arrivals) verifyQueue.offer(arrival);
    await verifyQueue.drained();
    clearInterval(otherSource);
    clock.mockRestore();

    const longestWait = Math.max(...turns.map((at, turn) => (turns[turn + 1] ?? checked) - at));
    expect(longestWait).toBeLessThanOrEqual(40);
    expect(accept.mock.calls.length).toBeLessThanOrEqual(6);
    expect(accept.mock.calls.flat(2)).toEqual(arrivals);
  });

  it('turns events away once the backlog is full', () => {
    const verifyQueue = new VerifyQueue({}, new Promise(() => {}));
    const taken = Array.from({ length: MAX_BACKLOG + 5 }, () => verifyQueue.offer(arrivals[0]));

    expect(taken.filter(Boolean)).toHaveLength(MAX_BACKLOG);
  });
});
