import type { ReactNode } from 'react';
import type { Travel } from '../../store/travel.ts';
import { plural } from '../../ui/format.ts';
import { Caution } from '../../ui/states.tsx';

// The status bar always shows live state, so a replay's gaps are shown here.

/** Lies over the scrubber's picture of the span. */
export function GapShading({ span: { from, to, gaps } }: Pick<Travel, 'span'>): ReactNode {
  const share = (ms: number): string => `${(100 * ms) / (to - from)}%`;

  return gaps.map((gap) => (
    <div
      key={`${gap.source} ${gap.from} ${gap.to}`}
      className="absolute inset-y-0 min-w-0.5 bg-attention/35"
      style={{ left: share(gap.from - from), width: share(gap.to - gap.from) }}
    />
  ));
}

/** One line whatever the moment, so that scrubbing does not move the view below. */
export function GapNotice({ span: { gaps }, at }: Pick<Travel, 'span' | 'at'>): ReactNode {
  if (gaps.length === 0) return null;

  const here = gaps.find((gap) => gap.from <= at && at <= gap.to);

  return (
    <Caution className="w-full">
      <span className="line-clamp-1">
        {here
          ? `This moment is in a gap. ${here.source}: ${here.reason}`
          : `This span has ${plural(gaps.length, 'gap')}, shaded, in which events may be missing.`}
      </span>
    </Caution>
  );
}
