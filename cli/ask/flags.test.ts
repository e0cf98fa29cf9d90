import { expect, test } from 'vitest';
import { parseTimeout } from '../arguments.ts';
import { parseAsk } from './flags.ts';

test('all that follows -- is the command, flags and all', () => {
  expect(parseAsk(['--env', 'qa', '--', 'git', 'log', '--json', '--', 'a b'])).toEqual({
    flags: { env: 'qa' },
    command: ['git', 'log', '--json', '--', 'a b'],
  });
});

test.each([
  [['--title', 'Ship', 'reboot', '--', 'true'], "Unexpected 'reboot'"],
  [['--title', 'Ship', '--'], 'no command'],
  [['--env', '--', 'true'], 'missing'],
  [[], 'Give a --title'],
])('%j is wrong usage', (args, cause) => {
  expect(() => parseAsk(args)).toThrow(cause);
});

test('a time is read as people write it', () => {
  const times = ['90', '90s', '1.5m', '1m30s', '1M 30S', '90000ms'];
  expect(new Set(times.map((time) => parseTimeout(time)))).toEqual(new Set([90_000]));

  for (const time of ['', '0', '-5m', 'soon', '5 years']) {
    expect(() => parseTimeout(time)).toThrow('--timeout');
  }
});
