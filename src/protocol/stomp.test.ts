import { FrameImpl, Parser } from '@stomp/stompjs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeFrame, headerOf, StompDecoder, textOf } from './stomp.ts';

const NEXT = 'RECEIPT\nreceipt-id:1\n\n\0';
const written = (frame, version?) => new TextDecoder().decode(encodeFrame(frame, version));

function decode(messages, limit = 10_000) {
  const decoder = new StompDecoder(limit);
  return messages.flatMap((message) => decoder.push(message));
}

const text = fc.string({ unit: fc.constantFrom('a', 'c', 'n', 'é', ':', '\\', '\n', '\r') });

const frame = fc.record(
  {
    command: fc.constantFrom('SEND', 'MESSAGE'),
    headers: fc.array(fc.tuple(text, text), { maxLength: 3 }),
    body: fc.uint8Array({ max: 14 }),
  },
  { noNullPrototype: true },
);

describe('the STOMP codec', () => {
  it('reads back what it wrote, however the stream is cut', () => {
    const cuts = fc.array(fc.nat(400), { maxLength: 60, size: 'max' });

    const property = fc.property(fc.array(frame), cuts, (frames, unsorted) => {
      const stream = Uint8Array.from(frames.flatMap((one) => [...encodeFrame(one), 13, 10]));
      const starts = [0, ...unsorted.toSorted((a, b) => a - b)];
      const read = decode(starts.map((start, index) => stream.slice(start, starts[index + 1])));

      for (const one of read)
        one.headers = one.headers.filter(([name]) => name !== 'content-length');
      expect(read).toEqual(frames);
    });

    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('writes what stompjs reads', () => {
    const read = [];
    const parser = new Parser(
      (raw) => read.push(FrameImpl.fromRawFrame(raw, true)),
      () => {},
    );

    const body = new TextEncoder().encode('é\0é');
    parser.parseChunk(encodeFrame({ command: 'SEND', headers: [['a', 'b:\r\nc']], body }).buffer);

    expect([read[0].headers.a, read[0].body]).toEqual(['b:\r\nc', 'é\0é']);
  });

  it('leaves the headers of a CONNECT alone, and refuses a line break in them', () => {
    const connect = (passcode) =>
      written({ command: 'CONNECT', headers: [['passcode', passcode]] });

    expect(connect('a:\\n')).toBe('CONNECT\npasscode:a:\\n\n\n\0');
    expect(headerOf(decode([connect('a:\\n')])[0], 'passcode')).toBe('a:\\n');
    expect(() => connect('a\nlogin:b')).toThrow('line break');
  });

  it.each([
    ['1.0', '\\c\\r'],
    ['1.1', ':\\r'],
    ['1.2', ':\r'],
  ])('unescapes as version %s does, and takes the first of a repeated header', (version, value) => {
    const decoder = Object.assign(new StompDecoder(100), { version });
    expect(headerOf(decoder.push('SEND\na:\\c\\r\na:b\n\n\0')[0], 'a')).toBe(value);
  });

  it.each([
    ['SEND\na:b\0', 'ends before its headers'],
    ['SEND\nab\n\nbody\0', 'no colon'],
    ['SEND\ncontent-length:-1\n\n\0', 'not a number'],
    ['SEND\ncontent-length:1\n\nabc\0', 'longer than its content-length'],
    [`SEND\na:${'b'.repeat(99)}\n\n\0`, 'larger than 64 bytes'],
    [`SEND\n\n${'b'.repeat(99)}\0`, 'larger than 64 bytes'],
    [`SEND\ncontent-length:99\n\n${'\0SEND\n\n\0b'.repeat(11)}\0`, 'larger than 64 bytes'],
  ])('reports %j once, and reads the next frame', (bad, error) => {
    for (const messages of [[bad + NEXT], [...(bad + NEXT)]]) {
      expect(decode(messages, 64)).toMatchObject([
        { error: expect.stringContaining(error) },
        { command: 'RECEIPT' },
      ]);
    }
  });

  it('takes a frame of exactly the limit', () => {
    expect(decode(['SEND\n\nabc\0'], 10).map(textOf)).toEqual(['abc']);
    expect(decode(['SEND\n\nabcd\0'], 10)).toEqual([{ error: expect.any(String) }]);
  });
});
