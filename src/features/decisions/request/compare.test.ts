import fc from 'fast-check';
import { expect, it } from 'vitest';
import { changesInPatch, lineByLine, remarksOn } from './changes.ts';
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

it('does not call a line unchanged when its masks have no numbers', () => {
  const changes = compareLines({ before: 'TOKEN=‹masked›\n', after: 'TOKEN=‹masked›\n' });

  expect(changes.map(({ fate }) => fate)).toEqual(['removed', 'added']);
  expect(remarksOn(changes)).toEqual([expect.stringContaining('not known whether they changed')]);
});

it.each([
  ['a\nb\n', 'a\r\nb\r\n', ['This edit changes line ends from LF to CRLF.']],
  ['', 'a\r\n', ['The added lines end in CRLF.']],
  ['a\n', 'a', ['This edit removes the final line end.']],
  ['a\r\nb\r\n', 'a\r\nc\r\n', []],
])('remarks on the line ends of an edit from %j to %j', (before, after, remarks) => {
  expect(remarksOn(compareLines({ before, after }))).toEqual(remarks);
});

it('tells a patch’s headings from lines that only begin like them', () => {
  expect(changesInPatch('--- a\n+++ b\n@@ -1,2 +1,2 @@\n x\n--- note\n+++i\nstray')).toEqual([
    { fate: 'heading', text: '--- a\n+++ b\n@@ -1,2 +1,2 @@\n' },
    { fate: 'kept', text: 'x\n' },
    { fate: 'removed', text: '-- note\n' },
    { fate: 'added', text: '++i\n' },
    { fate: 'heading', text: 'stray' },
  ]);
});
