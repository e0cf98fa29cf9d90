import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { PressGuard, SETTLE_MS } from './pressGuard.ts';

let guard: PressGuard;

beforeEach(() => {
  vi.useFakeTimers();
  guard = new PressGuard();
  guard.disturb();
});

afterEach(() => vi.useRealTimers());

function press(whileHeld = () => {}) {
  guard.beginPress();
  whileHeld();
  return guard.endPress({ begun: true });
}

it('ignores a press until the button has stood for half a second', () => {
  vi.advanceTimersByTime(499);
  expect(press()).toBe(false);

  vi.advanceTimersByTime(1);
  expect(press()).toBe(true);
});

it('starts the wait again at each disturbance', () => {
  vi.advanceTimersByTime(SETTLE_MS - 1);
  guard.disturb();
  vi.advanceTimersByTime(SETTLE_MS - 1);

  expect(press()).toBe(false);
});

it('ignores a press that began too early, however long it is held', () => {
  expect(press(() => vi.advanceTimersByTime(5_000))).toBe(false);
});

it('ignores a press during which the request changed', () => {
  vi.advanceTimersByTime(SETTLE_MS);

  const deliberate = press(() => {
    guard.disturb();
    vi.advanceTimersByTime(5_000);
  });

  expect(deliberate).toBe(false);
});

it('takes the bare click of a screen reader, after the same wait', () => {
  expect(guard.endPress({ begun: false })).toBe(false);

  vi.advanceTimersByTime(SETTLE_MS);
  expect(guard.endPress({ begun: false })).toBe(true);
});
