import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lineByLine } from './changes.ts';
import { compareLines } from './compare.ts';

const without = (changes, fate) =>
  changes
    .filter((change) => change.fate !== fate)
    .map((change) => change.text)
    .join('');

it('marks only the lines that changed', () => {
  expect(compareLines({ before: 'a\nb\nc\n', after: 'a\nB\nc\n' })).toEqual([
    { fate: 'kept', text: 'a\n' },
    { fate: 'removed', text: 'b\n' },
    { fate: 'added', text: 'B\n' },
    { fate: 'kept', text: 'c\n' },
  ]);
});

it('leaves out no character of either text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab \r\n') });

  fc.assert(
    fc.property(text, text, (before, after) => {
      const changes = lineByLine(compareLines({ before, after }));

      expect(without(changes, 'added')).toBe(before);
      expect(without(changes, 'removed')).toBe(after);
    }),
    { seed: 1 },
  );
});

it('shows a rewrite of thousands of lines as one replacement', () => {
  const file = (word) => Array.from({ length: 3_000 }, (_, n) => `${word} ${n}\n}\n`).join('');

  expect(lineByLine(compareLines({ before: file('old'), after: file('new') }))).toEqual([
    { fate: 'removed', text: file('old') },
    { fate: 'added', text: file('new') },
  ]);
});
