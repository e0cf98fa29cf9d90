import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openSocket } from '../testing/client.ts';
import { startRecorder } from '../testing/recorder.ts';
import { keep, serveScratchPage } from '../testing/scratch.ts';
import { onlyListens } from './listenOnly.ts';

const CONNECT = 'CONNECT\naccept-version:1.2\nAuthorization:Bearer a.b.c\n\n\0';
const SUBSCRIBE = 'SUBSCRIBE\nid:0\ndestination:/topic/agents\n\n\0';
const SEND = 'SEND\ndestination:/topic/agent-commands\n\n{}\0';

describe('the STOMP proxy', () => {
  it('passes frames both ways, and keeps the access key from the bus', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({ watch: false, graymatter: bus.url });
    const { socket, heard } = await openSocket(server.at('proxy/graymatter/swarm?token=t'));

    socket.send(SEND);
    bus.sockets[0].send('MESSAGE\n\né\0');

    await expect.poll(() => [bus.messages, heard]).toEqual([[SEND], ['MESSAGE\n\né\0']]);
    expect(socket.protocol).toBe('v12.stomp');
    expect(bus.requests[0].url).toBe('/swarm?token=t');
  });

  it('loses nothing while a slow page holds the bus back', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({ watch: false, broker: bus.socketUrl });
    const { socket, heard } = await openSocket(server.at('proxy/broker/'));
    const frames = Array.from({ length: 40 }, (_, index) => String(index).padEnd(500_000));

    socket.pause();
    for (const frame of frames) bus.sockets[0].send(frame);
    setImmediate(() => socket.resume());

    await expect.poll(() => heard.length, { timeout: 30_000 }).toBe(frames.length);
    expect(heard.map(Number)).toEqual(frames.map(Number));
  });

  it('moves to the next node when one dies, and stays there', async () => {
    const [first, second] = [await startRecorder(), await startRecorder()];
    const server = await serveScratchPage({
      watch: false,
      broker: [first.socketUrl, second.socketUrl],
    });

    const { closed } = await openSocket(server.at('proxy/broker/'));
    expect([first.sockets.length, second.sockets.length]).toEqual([1, 0]);

    await first.close();
    await closed;

    (await openSocket(server.at('proxy/broker/'))).socket.send(CONNECT);
    await expect.poll(() => second.messages).toEqual([CONNECT]);
  });

  it('tells the page why no node can be reached', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({ watch: false, broker: bus.socketUrl });
    await bus.close();

    const { code, reason } = await (await openSocket(server.at('proxy/broker/'))).closed;
    expect(code).toBe(1011);
    expect(reason).toMatch(/--broker address \(connect ECONNREFUSED/);
  });

  it('reports a handshake that needs a sign-in as a STOMP error', async () => {
    const bus = await keep(createServer((_request, response) => response.writeHead(401).end()));
    await once(bus.listen(0, '127.0.0.1'), 'listening');

    const graymatter = `http://127.0.0.1:${(bus.address() as AddressInfo).port}`;
    const server = await serveScratchPage({ watch: false, graymatter });
    const { heard, closed } = await openSocket(server.at('proxy/graymatter/swarm'));

    await closed;
    expect(heard).toEqual(['ERROR\nmessage:401 Unauthorized\n\n\0']);
  });

  it('lets a read-only page listen, and ends its connection when it sends', async () => {
    const bus = await startRecorder();
    const server = await serveScratchPage({ watch: false, broker: bus.socketUrl, readOnly: true });
    const { socket, heard, closed } = await openSocket(server.at('proxy/broker/'));
    const busClosed = once(bus.sockets[0], 'close');

    for (const frame of [CONNECT, SUBSCRIBE, '\n', SEND]) socket.send(frame);
    await Promise.all([closed, busClosed]);

    expect(bus.messages).toEqual([CONNECT, SUBSCRIBE, '\n']);
    expect(heard).toEqual([expect.stringMatching(/^ERROR\nmessage:This console is read-only/)]);
  });
});

describe('a read-only socket', () => {
  it.each([
    ['frames that share a message', `\n${CONNECT}\r\n${SUBSCRIBE}\n`],
    ['lines that end in CR LF', SUBSCRIBE.replaceAll('\n', '\r\n')],
    ['a goodbye', 'UNSUBSCRIBE\nid:0\n\n\0DISCONNECT\nreceipt:1\n\n\0'],
  ])('passes %s', (_name, message) => expect(onlyListens(message)).toBe(true));

  it.each([
    ['a SEND behind a SUBSCRIBE', SUBSCRIBE + SEND],
    ['a SEND with no body', 'SEND\ndestination:/topic/x\n\n\0'],
    ['a command in lower case', 'send\ndestination:/topic/x\n\n\0'],
    ['a transaction', 'BEGIN\ntransaction:1\n\n\0'],
    ["a subscription to an agent's queue", SUBSCRIBE.replace('/topic/agents', '/queue/a')],
    ['a second destination', SUBSCRIBE.replace('id:0', 'destination:/queue/a')],
    ['a topic bound to a named queue', SUBSCRIBE.replace('id:0', 'x-queue-name:a')],
  ])('refuses %s', (_name, message) => expect(onlyListens(message)).toBe(false));

  it('cannot get a SEND through by cutting it into messages', () => {
    const stream = CONNECT + SEND + SUBSCRIBE;
    const cuts = fc.uniqueArray(fc.integer({ min: 1, max: stream.length - 1 }), { maxLength: 6 });

    const property = fc.property(cuts, (unsorted) => {
      const starts = [0, ...unsorted.toSorted((a, b) => a - b)];
      const messages = starts.map((start, index) => stream.slice(start, starts[index + 1]));

      expect(messages.filter(onlyListens).join('')).not.toContain('SEND');
    });

    fc.assert(property, { seed: 1 });
  });
});
