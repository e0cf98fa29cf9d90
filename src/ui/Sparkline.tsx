import clsx from 'clsx';
import type { ReactNode } from 'react';

interface SparklineProps {
  values: readonly number[];
  /** Sets the size and, through the text colour, the fill. */
  className?: string;
}

/** Bars scaled to the largest value. A zero draws nothing. Say in text what they show. */
export function Sparkline({ values, className }: SparklineProps): ReactNode {
  const most = Math.max(...values);

  const bars = values.map((value, index) => {
    const height = Math.max(8, Math.round((value / most) * 100));
    return value > 0 ? `M${index * 4} 100v-${height}h3V100Z` : '';
  });

  return (
    <svg
      viewBox={`0 0 ${Math.max(1, values.length * 4 - 1)} 100`}
      preserveAspectRatio="none"
      aria-hidden="true"
      className={clsx('block', className)}
    >
      <path d={bars.join('')} fill="currentColor" />
    </svg>
  );
}
