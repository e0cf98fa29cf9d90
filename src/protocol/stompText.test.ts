import fc from 'fast-check';
import { expect, it } from 'vitest';
import { exactTextOf, StompDecoder } from './stomp.ts';
import { readTextFrame } from './stompText.ts';

const shown = (frame) => [frame.command, frame.headers, exactTextOf(frame), [...frame.body]];

it('reads a message as the decoder does, or leaves it to the decoder', () => {
  const header = fc.constantFrom('a:b', 'a:b:é', 'a\\cb:c', 'a:b\r', 'bare', 'content-length:2');
  const body = fc.array(fc.constantFrom('a', 'é', '\n\n', '\0', '\uFEFF'), { maxLength: 3 });
  const end = fc.constantFrom('\0', '\0', '\0\n', '', '\0M');
  let read = 0;

  const property = fc.property(
    fc.array(header, { maxLength: 2 }),
    body,
    end,
    (head, text, tail) => {
      const message = `${['MESSAGE', ...head].join('\n')}\n\n${text.join('')}${tail}`;
      const frame = readTextFrame(message);
      if (frame === undefined) return;

      const decoder = new StompDecoder(1000);
      read += 1;

      expect(decoder.push(message).map(shown)).toEqual([shown(frame)]);
      expect(decoder.isBetweenFrames).toBe(true);
    },
  );

  fc.assert(property, { seed: 21, numRuns: 5000 });
  expect(read).toBeGreaterThan(100);
});
