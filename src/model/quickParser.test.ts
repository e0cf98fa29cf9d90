import fc from 'fast-check';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { quickParser } from './quickParser.ts';

const party = v.object({ key: v.string(), isHuman: v.optional(v.boolean()) });

const schema = v.lazy(() =>
  v.object({
    kind: v.literal('a'),
    at: v.pipe(v.number(), v.minValue(0)),
    count: v.optional(v.number()),
    state: v.nullable(v.picklist(['a', 'b'])),
    parties: v.optional(v.array(party)),
    input: v.nonOptional(v.unknown()),
    withDefault: v.optional(v.string(), 'a'),
    trimmed: v.optional(v.pipe(v.string(), v.trim())),
    mended: v.optional(v.fallback(v.string(), 'a')),
  }),
);

const VALID = {
  kind: 'a',
  at: 1,
  state: null,
  parties: [{ key: 'a' }],
  input: 0,
  withDefault: 'b',
};

const parse = quickParser(schema);

it('returns a value that needs no change as it is', () => {
  expect(parse(VALID)).toBe(VALID);
});

it('gives what valibot gives, whatever is wrong with a value', () => {
  const name = fc.constantFrom(...Object.keys(schema.getter().entries), 'unknown');
  const value = fc.constantFrom(
    ...[undefined, null, 'a', ' b', -1, 2, NaN, true, {}, [], [null]],
    ...[[{ key: 1 }], [{ key: 'a', more: 1 }], [{ isHuman: true }], [{ key: 'a', isHuman: true }]],
  );

  const property = fc.property(name, value, fc.option(name), (changed, to, removed) => {
    const { [removed]: _, ...input } = { ...VALID, [changed]: to };
    const expected = v.safeParse(schema, input);

    expect(parse(input)).toEqual(expected.success ? expected.output : undefined);
  });

  fc.assert(property, { seed: 21, numRuns: 3000 });
});
