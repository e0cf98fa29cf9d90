import type { ReactNode } from 'react';
import { useNow } from '../../store/clock.ts';
import { Sparkline } from '../../ui/Sparkline.tsx';

const BAR_MS = 20_000;
const BARS = 12;

/** When an agent's newest events came, over the last four minutes. */
export function Pulse({ beats }: { beats: readonly number[] }): ReactNode {
  // Bars begin at round times, so they step along together instead of flickering.
  const firstBar = Math.floor(useNow() / BAR_MS) - BARS + 1;

  const counts = Array.from(
    { length: BARS },
    (_, bar) => beats.filter((beat) => Math.floor(beat / BAR_MS) === firstBar + bar).length,
  );

  return <Sparkline values={counts} className="h-3.5 w-16 border-rule border-b text-line" />;
}
