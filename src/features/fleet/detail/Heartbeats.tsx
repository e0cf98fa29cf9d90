import type { ReactNode } from 'react';
import { useNow } from '../../../store/clock.ts';
import { formatAge, formatClock, plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Empty } from '../../../ui/states.tsx';

const SHORTEST_SPAN_MS = 60_000;

/** A tick for each of an agent's newest events, on a line that ends now. A silence is a gap. */
export function Heartbeats({ beats }: { beats: readonly number[] }): ReactNode {
  const now = Math.max(useNow(), ...beats);
  const spanMs = Math.max(SHORTEST_SPAN_MS, now - (beats[0] ?? now));

  const ticks = beats.map((beat) => `M${1000 - ((now - beat) / spanMs) * 1000} 0v10`);
  const silences = beats.map((beat, index) => (beats[index + 1] ?? now) - beat);

  return (
    <Section title="Heartbeats" level={3}>
      {beats.length === 0 ? (
        <Empty>This console has received no events from this agent.</Empty>
      ) : (
        <>
          <svg
            viewBox="-4 0 1008 10"
            preserveAspectRatio="none"
            aria-hidden="true"
            className="h-6 w-full border-line border-b text-active"
          >
            <path
              d={ticks.join('')}
              stroke="currentColor"
              strokeWidth="2"
              vectorEffect="non-scaling-stroke"
            />
          </svg>
          <div className="flex justify-between gap-3 text-muted">
            <span>{formatClock(now - spanMs)}</span>
            <span className="text-center">
              {plural(beats.length, 'sign')} of life, longest silence{' '}
              {formatAge(Math.max(...silences))}
            </span>
            <span>now</span>
          </div>
        </>
      )}
    </Section>
  );
}
