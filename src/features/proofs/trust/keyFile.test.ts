import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { sampleKeys } from '../../../chio/mint/index.ts';
import { keyFileOf, keyFileSchema, withKeys } from './keyFile.ts';
import { candidatesIn } from './keyImport.ts';

const sampleOf = (version: number) =>
  readFileSync(new URL(`./samples/trusted-keys.v${version}.json`, import.meta.url), 'utf8');
const sample = sampleOf(1);
const { witness, root } = sampleKeys();

it('opens stored keys of version 1, and writes the same again', () => {
  const { keys } = v.parse(keyFileSchema, JSON.parse(sample));
  expect(keyFileOf(keys)).toEqual(JSON.parse(sample));
});

it('writes version 2 once there is a bundle signer, and reads it', () => {
  const file = JSON.parse(sampleOf(2));
  expect(keyFileOf(v.parse(keyFileSchema, file).keys)).toEqual(file);
});

it('keeps the name of a key that comes again without one', () => {
  const { keys } = JSON.parse(sample);
  const again = keys.map((entry, index) => ({ ...entry, name: index === 0 ? '' : 'New' }));

  expect(withKeys(keys, again).map(({ name }) => name)).toEqual(['Sample witness', 'New']);
});

it.each([
  ['a byte order mark and CRLF', `\ufeff${sample.replaceAll('\n', '\r\n')}`],
  ['a trailing comma', sample.replace('}\n  ]', '},\n  ],')],
  ['a comment', `// Release keys\n${sample}`],
])('imports an export with its names and roles, with %s', (_, text) => {
  expect(candidatesIn(text)).toEqual({
    candidates: [
      { role: 'witness', key: witness.publicKey, label: 'Sample witness' },
      { role: 'root', key: root.publicKey, label: 'Sample root' },
    ],
    problems: [],
  });
});

it.each([
  [sample.replace('"version": 1', '"version": 3'), 'newer Swarmdeck'],
  [sample.slice(0, 200), 'not valid JSON: Unexpected end of input'],
  [sample.replace('"witness",', '"witness"'), '(7:7)'],
  [sample.replace('"root"', '"admin"'), 'keys.1.role must be'],
  ['PK\u0003\u0004\0', 'not plain text'],
  ['hello', 'No key of 64 hex digits'],
  [' '.repeat(100_001), 'over 100 kB'],
])('says why it found no key (%#)', (text, problem) => {
  expect(candidatesIn(text)).toEqual({
    candidates: [],
    problems: [expect.stringContaining(problem)],
  });
});
