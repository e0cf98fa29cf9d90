import { expect, it } from 'vitest';
import { SOURCES } from '../server/sources.ts';
import { createCommand } from './arguments.ts';

const parse = (...words) =>
  createCommand(
    'swarmdeck',
    SOURCES.flatMap(({ flags }) => flags),
  )
    .parse(words, { from: 'user' })
    .opts();

it('refuses a flag that is given twice, unless it is repeatable', () => {
  expect(() => parse('--swarmd', 'http://a', '--swarmd', 'http://b')).toThrow(
    /--swarmd.*only once/,
  );
  expect(parse('--broker', 'ws://a', '--broker', 'ws://b').broker).toEqual(['ws://a', 'ws://b']);
});
