import type { BusEvent } from './input.ts';
import { hasFlag } from './tasks/step.ts';

/** Well above any delay on a working bus. */
const CLOCK_TOLERANCE_MS = 30_000;

/** How a sender's clock is off, if it is. `at` is when the event arrived. */
export function clockFaultOf(event: BusEvent, at: number): 'ahead' | 'behind' | undefined {
  // The decoder has already replaced a time that is far ahead.
  if (hasFlag(event, 'clock-skew') || event.at - at > CLOCK_TOLERANCE_MS) return 'ahead';

  return at - event.at > CLOCK_TOLERANCE_MS ? 'behind' : undefined;
}
