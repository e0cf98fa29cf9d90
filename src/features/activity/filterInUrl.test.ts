import { afterEach, expect, it, vi } from 'vitest';
import { countSet, readTime } from './filterInUrl.ts';

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['2026-06-02', '2026-06-01T15:00:00Z'],
  ['2026-06-02T09:00', '2026-06-02T00:00:00Z'],
  ['2026-06-02T09:00:00.000Z', '2026-06-02T09:00:00Z'],
])('reads %s in Tokyo as %s', (typed, meant) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(readTime(typed)).toBe(Date.parse(meant));
});

it('counts only the filters that a person set', () => {
  expect(countSet({ text: 'login', source: undefined, titles: [] })).toBe(1);
});
