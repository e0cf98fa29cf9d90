import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Histogram } from '../../model/activity.ts';
import { useActivity } from '../../store/activity.ts';
import { formatCount } from '../../ui/format.ts';
import { Sparkline } from '../../ui/Sparkline.tsx';

const LAST_TEN_MINUTES = { buckets: 60, lastMs: 600_000 };

/** `heard` says whether any source is connected. If none is, no events does not mean no activity. */
export function Throughput({ heard }: { heard: boolean }): ReactNode {
  const query = { filter: {}, offset: 0, limit: 0, histogram: LAST_TEN_MINUTES };
  const histogram = useActivity(query)?.histogram;

  return (
    <Link to="/activity" className="group mb-1 block">
      <Sparkline
        values={histogram?.counts ?? []}
        className="h-8 w-full border-rule border-b text-control"
      />
      <span className="flex justify-between gap-3 text-muted group-hover:text-text">
        <span>Events, last 10 min</span>{' '}
        <span>{heard ? histogram && describeRate(histogram) : 'rate unknown'}</span>
      </span>
    </Link>
  );
}

/** Uses the newest complete bar when busy. A low rate is shown as a count. */
function describeRate({ counts, bucketMs }: Histogram): string {
  const perSecond = (counts.at(-2) ?? 0) / (bucketMs / 1000);
  if (perSecond >= 2) return `${formatCount(Math.round(perSecond))} a second`;

  const lastMinute = counts.slice(-60_000 / bucketMs).reduce((sum, count) => sum + count, 0);
  return `${formatCount(lastMinute)} in the last minute`;
}
