import type { BusEvent } from './input.ts';

/** Well above any delay on a working bus. */
const CLOCK_TOLERANCE_MS = 30_000;

export type ClockFault = 'ahead' | 'behind';

/** How a sender's clock is off, if it is. `at` is when the event arrived. */
export function clockFaultOf(event: BusEvent, at: number): ClockFault | undefined {
  // The decoder has already replaced a time that is far ahead.
  if (event.flags?.includes('clock-skew') || event.at - at > CLOCK_TOLERANCE_MS) return 'ahead';

  return at - event.at > CLOCK_TOLERANCE_MS ? 'behind' : undefined;
}

/** When an event happened, as the roster and the tasks count it. */
export interface Timing {
  /** Its arrival or, under a held clock, its own timestamp. */
  at: number;
  /** Its place in the order of arrival. Under a held clock arrival plays no part, and this is 0. */
  order: number;
}
