import { expect, it } from 'vitest';
import { addressesIn } from './addresses.ts';
import { lineEndWarning, notableBlanks } from './blankSpace.ts';
import { lookAlikeWarnings } from './lookAlikes.ts';

it.each([
  [`ls${'\n'.repeat(30)}rm`, ['29 blank lines']],
  [`ls\n${' \t\r\n'.repeat(5)}rm`, ['5 blank lines']],
  [`ls${' '.repeat(300)}; rm`, ['300 spaces']],
  ['wipe \\\r\n--dry-run', ['\\r']],
  ['wipe \\ \n--dry-run', ['·']],
  ['def a():\n\n\n        pass\n', []],
])('marks the blank space in %j', (text, markers) => {
  expect([...notableBlanks(text)].map(({ marker }) => marker)).toEqual(markers);
});

it('warns where a line only seems to continue', () => {
  expect(lineEndWarning('wipe \\\r\n--dry-run')).toMatch(/separate command/);
  expect(lineEndWarning('wipe \\ \n--dry-run')).toMatch(/separate command/);
  expect(lineEndWarning('cd a\r\nwipe')).toMatch(/CRLF/);
  expect(lineEndWarning('wipe \\\n--dry-run')).toBeNull();
});

it('warns of a word that mixes scripts, and not of other languages', () => {
  expect(lookAlikeWarnings('curl https://ex\u0430mple.com/a')).toEqual([
    expect.stringMatching(/“ex\u0430mple.com”.*U\+0430/),
  ]);
  expect(lookAlikeWarnings('ssh \u0441\u043e\u0440.com')).toHaveLength(1);
  expect(lookAlikeWarnings('git commit -m "Новый API-ключ" 5μs café 日本語txt')).toEqual([]);
});

it.each([
  ['See https://a.example/x_(1).', ['https://a.example/x_(1)', 'a.example']],
  ['(http://a.example:81/b)', ['http://a.example:81/b', 'a.example:81']],
  ['https://a.example@b.example', ['https://a.example@b.example/', 'b.example']],
  ['https://\u0430.example', ['https://xn--80a.example/', 'xn--80a.example']],
  ['javascript:alert(1) https://a.example/?token=‹masked 1› https://[', []],
])('finds where %s leads', (text, found) => {
  expect([...addressesIn(text)].flatMap(({ href, host }) => [href, host])).toEqual(found);
});
