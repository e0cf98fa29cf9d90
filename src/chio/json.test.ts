import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalText, sorted } from './canonical.ts';
import { parseJson } from './json.ts';

describe('reading JSON', () => {
  it.each([
    ['\ufeff{}', 'it starts with a byte order mark'],
    ['{} x', 'content after the end at line 1, column 4'],
    ['{"a":1,\n"\\u0061":2}', 'repeated key "a" at line 2'],
    ['"\\ud800"', 'half of a surrogate pair'],
    ['"\\x"', 'an invalid escape'],
    ['"a\nb"', 'a control character'],
    ['[1,]', 'expected a value'],
    ['[01]', 'expected "]"'],
    ['{"a":', 'it is cut short'],
    ['1e999', 'a number out of range'],
    ['['.repeat(128), 'nesting deeper than 127 levels'],
    [Uint8Array.of(0x22, 0xff, 0x22), 'it is not UTF-8 text'],
  ])('refuses %j', (source, fault) => {
    expect(() => parseJson(source)).toThrow(fault);
  });

  it('keeps integers exact, and apart from other numbers', () => {
    expect(parseJson('[18446744073709551615, 1.0, 1e2, -0]')).toEqual([2n ** 64n - 1n, 1, 100, -0]);
  });

  it('takes 127 levels, and __proto__ as an ordinary key', () => {
    expect(parseJson('['.repeat(127) + ']'.repeat(127))).toHaveLength(1);
    expect(Object.keys(parseJson('{"__proto__":{}}'))).toEqual(['__proto__']);
  });

  it('otherwise agrees with JSON.parse', () => {
    const plain = (_, value) => (typeof value === 'bigint' ? Number(value) : value);

    fc.assert(
      fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
        expect(JSON.stringify(parseJson(text), plain)).toBe(JSON.stringify(JSON.parse(text)));
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('canonical text', () => {
  it('orders keys by UTF-16, drops what is absent, and keeps every digit', () => {
    const record = { '\ue000': 1, '😀': [], b: 2n ** 64n - 1n, a: undefined };
    expect(canonicalText(record, 'plain')).toBe('{"b":18446744073709551615,"😀":[],"\ue000":1}');
  });

  it('escapes the high controls in the plain profile only', () => {
    const text = '/\n\u0001\u007f\u009f\u2028';

    expect(canonicalText(text, 'plain')).toBe('"/\\n\\u0001\\u007f\\u009f\u2028"');
    expect(canonicalText(text, 'wrapped')).toBe('"/\\n\\u0001\u007f\u009f\u2028"');
  });

  it('sorts ids by code point', () => {
    expect(sorted(['😀', '\ue000', 'ab', 'a', 'a'])).toEqual(['a', 'a', 'ab', '\ue000', '😀']);
  });
});
