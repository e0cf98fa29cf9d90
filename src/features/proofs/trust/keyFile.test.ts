import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { sampleKeys } from '../../../chio/mint/index.ts';
import { candidatesIn, keyFileOf, keyFileSchema } from './keyFile.ts';

const sample = readFileSync(new URL('./samples/trusted-keys.v1.json', import.meta.url), 'utf8');
const { witness, root } = sampleKeys();

it('opens stored keys of version 1, and writes the same again', () => {
  const { keys } = v.parse(keyFileSchema, JSON.parse(sample));
  expect(keyFileOf(keys)).toEqual(JSON.parse(sample));
});

it('imports an export with its names and roles, however an editor saved it', () => {
  expect(candidatesIn(`\ufeff${sample.replaceAll('\n', '\r\n')}`)).toEqual({
    candidates: [
      { role: 'witness', key: witness.publicKey, label: 'Sample witness' },
      { role: 'root', key: root.publicKey, label: 'Sample root' },
    ],
    problems: [],
  });
});

it.each([
  [sample.replace('"version": 1', '"version": 2'), 'newer Swarmdeck'],
  [sample.slice(0, 200), 'damaged'],
  ['hello', 'No key of 64 hex digits'],
  [' '.repeat(100_001), 'over 100 kB'],
])('says why it found no key (%#)', (text, problem) => {
  expect(candidatesIn(text)).toEqual({
    candidates: [],
    problems: [expect.stringContaining(problem)],
  });
});
