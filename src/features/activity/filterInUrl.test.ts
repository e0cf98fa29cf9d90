import { afterEach, expect, it, vi } from 'vitest';
import { matcherFor } from '../../engine/activity/matcher.ts';
import { anEvent } from '../../engine/testing/events.ts';
import { countSet, readFilter, readTime } from './filterInUrl.ts';

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['2026-06-02', '2026-06-01T15:00:00Z'],
  ['2026-06-02T09:00', '2026-06-02T00:00:00Z'],
  ['2026-06-02T09:00:00.000Z', '2026-06-02T09:00:00Z'],
  ['2026-06-02T09:00:00 02:00', '2026-06-02T07:00:00Z'],
])('reads %s in Tokyo as %s', (typed, meant) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(readTime(typed)).toBe(Date.parse(meant));
});

it('counts only the filters that a person set', () => {
  expect(countSet({ text: 'login', source: undefined, titles: [] })).toBe(1);
});

it.each([
  ['source=', true],
  ['source=bogus', false],
  ['from=garbage', false],
  ['to=next+5', false],
  ['failed=yes', false],
])('takes ?%s to match an event: %s', (search, expected) => {
  expect(matcherFor(readFilter(new URLSearchParams(search)))(anEvent('a', 1))).toBe(expected);
});
