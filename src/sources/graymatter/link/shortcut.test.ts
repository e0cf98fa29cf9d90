import { FrameImpl, Parser } from '@stomp/stompjs';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { withShortcut } from './shortcut.ts';

/** The commands and bodies that come of some socket messages, with the shortcut or without. */
function framesOf(messages, wrap) {
  const frames = [];

  const parser = new Parser(
    (raw) => frames.push([raw.command, FrameImpl.fromRawFrame(raw, true).body]),
    () => {},
  );

  const receive = wrap(
    ({ data }) => parser.parseChunk(data),
    (body) => frames.push(['MESSAGE', body]),
    () => true,
  );

  for (const data of messages) receive({ data });
  return frames;
}

const frame = fc
  .record({
    command: fc.constantFrom('MESSAGE', 'MESSAGE', 'MESSAGE', 'RECEIPT', 'ERROR'),
    body: fc
      .array(
        fc.constantFrom(
          '{"a":1}',
          'é',
          '“',
          '\uFEFF',
          '\0',
          '\n',
          '\r\n',
          '\n\n',
          'MESSAGE\nid:1\n\n',
        ),
      )
      .map((parts) => parts.join('')),
    lineEnd: fc.constantFrom('\n', '\n', '\r\n'),
    sized: fc.boolean(),
    after: fc.constantFrom('', '\n', '\r\n'),
  })
  .map(({ command, body, lineEnd, sized, after }) => {
    const length =
      sized || body.includes('\0') ? [`content-length:${Buffer.byteLength(body)}`] : [];
    return `${[command, 'subscription:0', ...length, '', body].join(lineEnd)}\0${after}`;
  });

/** A frame whole, in two pieces, joined to another, as bytes, or a heart-beat in its place. */
const messages = fc.oneof(
  { weight: 8, arbitrary: frame.map((text) => [text]) },
  fc.tuple(frame, fc.nat(80)).map(([text, cut]) => [text.slice(0, cut), text.slice(cut)]),
  fc.tuple(frame, frame).map((both) => [both.join('')]),
  frame.map((text) => [new TextEncoder().encode(text).buffer]),
  fc.constant(['\n']),
);

describe('the shortcut for whole frames', () => {
  it('gives what the library alone gives, however the frames are packed', () => {
    fc.assert(
      fc.property(fc.array(messages), (packed) => {
        expect(framesOf(packed.flat(), withShortcut)).toEqual(
          framesOf(packed.flat(), (library) => library),
        );
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('does not take the rest of a cut frame for a frame', () => {
    const pieces = ['MESSAGE\nid:1\n\nquoted: ', 'MESSAGE\nid:2\n\nforged\0'];

    expect(framesOf(pieces, withShortcut)).toEqual([
      ['MESSAGE', 'quoted: MESSAGE\nid:2\n\nforged'],
    ]);
  });

  it('reads on past a NUL that content-length puts inside the body', () => {
    const pieces = ['MESSAGE\ncontent-length:3\n\na\0', 'b\0', 'MESSAGE\n\nnext\0'];

    expect(framesOf(pieces, withShortcut)).toEqual([
      ['MESSAGE', 'a\0b'],
      ['MESSAGE', 'next'],
    ]);
  });

  it('drops a leading byte order mark', () => {
    expect(framesOf(['MESSAGE\n\n\uFEFF{}\0'], withShortcut)).toEqual([['MESSAGE', '{}']]);
  });

  it('outlasts heart-beats and receipts, and shows the library a sign of life', () => {
    const [library, deliver] = [vi.fn(), vi.fn()];
    const receive = withShortcut(library, deliver, () => true);

    for (const data of ['\n', 'RECEIPT\nreceipt-id:1\n\n\0\n', 'MESSAGE\nid:1\n\n{}\0\n']) {
      receive({ data });
    }

    expect(deliver.mock.calls).toEqual([['{}']]);
    expect(library).toHaveBeenLastCalledWith({ data: '' });
  });
});
