import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeHidden, hasHiddenCharacters, splitHidden } from './hiddenCharacters.ts';

const drawn = (text: string) =>
  splitHidden(text)
    .map((piece) => piece.text)
    .join('');

describe('hidden characters', () => {
  it.each([
    ['rm\u200b -rf', 'rm\\u200B -rf'],
    ['ls \u202etxt.exe', 'ls \\u202Etxt.exe'],
    ['ok\rrm -rf', 'ok\\u000Drm -rf'],
    ['\u001b[2K', '\\u001B[2K'],
    ['a\u00a0b\u3164c', 'a\\u00A0b\\u3164c'],
    ['tag\u{e0041}', 'tag\\u{E0041}'],
    ['half\ud83d', 'half\\uD83D'],
  ])('in %j are written out', (text, expected) => {
    expect(hasHiddenCharacters(text)).toBe(true);
    expect(drawn(text)).toBe(expected);
  });

  it('do not include tabs, line ends or other scripts', () => {
    expect(hasHiddenCharacters('a\tb\r\nc\n שלום 日本語 🙂')).toBe(false);
  });

  it('never survive, however many there are, and never make many pieces', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(hasHiddenCharacters(drawn(text))).toBe(false);
      expect(drawn(text)).toBe(escapeHidden(text));
    });
    fc.assert(property, { seed: 7 });

    const flood = 'a\u200b'.repeat(50_000);
    expect(splitHidden(flood).length).toBeLessThan(2100);
    expect(drawn(flood)).toBe('a\\u200B'.repeat(50_000));
  });

  it('are told apart from the mask that the sources write', () => {
    const kinds = splitHidden('token=‹masked 1›\u200b‹masked›').map((piece) => piece.kind);
    expect(kinds).toEqual(['text', 'mask', 'hidden', 'mask']);
  });
});
