import clsx from 'clsx';
import type { ReactNode } from 'react';

interface SparklineProps {
  values: readonly number[];
  /** What the bars say, in words. Leave it out if the text beside them already does. */
  label?: string;
  /** Sets the size and, through the text colour, the fill. */
  className?: string;
}

/** Bars scaled to the largest value. A zero draws nothing. */
export function Sparkline({ values, label, className }: SparklineProps): ReactNode {
  const most = Math.max(...values);

  const bars = values.map((value, index) => {
    const height = Math.max(8, Math.round((value / most) * 100));
    return value > 0 ? `M${index * 4} 100v-${height}h3V100Z` : '';
  });

  return (
    <svg
      viewBox={`0 0 ${Math.max(1, values.length * 4 - 1)} 100`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
      aria-hidden={label === undefined}
      className={clsx('block', className)}
    >
      <path d={bars.join('')} fill="currentColor" />
    </svg>
  );
}
