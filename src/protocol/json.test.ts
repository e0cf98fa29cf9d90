import fc from 'fast-check';
import { expect, it } from 'vitest';
import { digestOf } from './digest.ts';
import { isFields, parseJson, quantity, stringifyJson, text } from './json.ts';
import { maskJson } from './mask/index.ts';

it.each([
  '9007199254740993',
  '-1830000000000000457',
  '1000000000000000000000000',
  '0.1234567890123456789012',
  '12345678.123456789012',
  '1e400',
  '1e-400',
])('keeps every digit of %s', (digits) => {
  const json = `{"id":${digits},"ids":[${digits},"${digits}"],"__proto__":${digits}}`;
  const parsed = parseJson(json);

  expect(stringifyJson(parsed)).toBe(json);
  expect(stringifyJson(maskJson(parsed))).toBe(json);
  expect(stringifyJson(parseJson(digits), 2)).toBe(digits);
  expect(text(parsed.id)).toBe(digits);
  expect(quantity(parsed.id)).toBe(Number(digits));
  expect(isFields(parsed.id)).toBe(false);
});

it('gives neighbouring ids, and a number and its text, different digests', () => {
  const forms = ['9007199254740992', '9007199254740993', '"9007199254740993"'];
  expect(new Set(forms.map((json) => digestOf(parseJson(json)))).size).toBe(3);
});

it('reads a number that a double holds as a plain number', () => {
  const json = '[0.30000000000000004, 1.50, 1.0E3, 0e0, -0, 9007199254740991]';
  expect(parseJson(json)).toEqual(JSON.parse(json));
});

it('reads and writes any other JSON as the platform does', () => {
  fc.assert(
    fc.property(fc.json(), fc.bigInt(), (json, id) => {
      expect(parseJson(json)).toEqual(JSON.parse(json));
      expect(stringifyJson(parseJson(json), 2)).toBe(JSON.stringify(JSON.parse(json), null, 2));
      expect(stringifyJson(parseJson(`[${json},${id}]`))).toBe(`[${json},${id}]`);
    }),
    { seed: 5, numRuns: 300 },
  );
});
