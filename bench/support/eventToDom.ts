import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Sent } from '../feeder/main.ts';
import { type Figure, percentile } from './figures.ts';

export const RATE = 1000;
export const AGENTS = 50;

const WARM_UP_EVENTS = 2 * RATE;
const TIMED_EVENTS = 8 * RATE;
export const EVENTS = WARM_UP_EVENTS + TIMED_EVENTS;

const FRAME_MS = 1000 / 60;

/** Time for the last events to show on the slowest page. */
const DRAIN_MS = 2000;

export interface Delays {
  p95Ms: number;
  longTasks: number;
}

/**
 * Times each event from its sending until the DOM shows it, or a later one in its place: a page may
 * skip what is already outdated. `places` is how many a view has, one for a feed and one per agent
 * for a roster. Agents whose rows a roster has not mounted are left out.
 */
export async function timeEvents(
  page: Page,
  places: number,
  send: (count: number) => Promise<Sent>,
): Promise<Delays> {
  await send(WARM_UP_EVENTS);
  await page.evaluate(() => probes.watchMarks());

  const { firstSerial, times } = await send(TIMED_EVENTS);
  await sleep(DRAIN_MS);

  const { marks, longTasks } = await page.evaluate(() => probes.stopWatchingMarks());
  const seenAt = new Map(marks);
  const mounted = new Set(marks.map(([serial]) => serial % places));

  const shownAt = new Map<number, number>();
  const delays: number[] = [];

  for (const [index, sentAt] of [...times.entries()].reverse()) {
    const serial = firstSerial + index;
    const place = serial % places;
    if (!mounted.has(place)) continue;

    const at = Math.min(seenAt.get(serial) ?? Infinity, shownAt.get(place) ?? Infinity);
    assert.ok(at < Infinity, `Event ${serial} was never shown, nor any after it.`);

    shownAt.set(place, at);
    delays.push(at - sentAt);
  }

  return { p95Ms: percentile(delays, 0.95), longTasks };
}

export function figuresOf(view: string, { p95Ms, longTasks }: Delays, floor: Delays): Figure[] {
  const ratio = p95Ms / (floor.p95Ms + FRAME_MS);

  return [
    { name: `${view}: event to DOM, p95`, value: p95Ms, unit: 'ms' },
    { name: `${view}: over the floor plus a frame`, value: ratio, unit: '×', atMost: 2.5 },
    { name: `${view}: long tasks`, value: longTasks, unit: '', atMost: 0 },
  ];
}
