import { type ReactNode, useMemo } from 'react';
import { getNow } from '../../../store/clock.ts';
import type { Spend, SpendBucket } from '../../../store/daemon/spend.ts';
import { StackedBars } from '../../../ui/chart/index.ts';
import { formatCompact, formatDateTime, formatUsd, plural } from '../../../ui/format.ts';
import { Caution, Empty } from '../../../ui/states.tsx';
import { Tabs } from '../../../ui/Tabs.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { Part } from '../layout/Part.tsx';
import type { Scope } from '../scope.ts';
import { bucketsOf, CHARTED_DAYS, dailySpend, spentIn } from './figures.ts';

const PERIODS = [
  { value: 'today', label: 'Today' },
  { value: 'all', label: 'All time' },
] as const;

const HEADING = 'mb-1 font-bold';

export function SpendPart({ spend, scope }: { spend: Spend; scope: Scope }): ReactNode {
  const period = useQueryString().get('period') === 'today' ? 'today' : 'all';
  const { projects, models } = bucketsOf(spend, period);
  const { usd, partial } = spentIn(spend, period, scope.projectId);
  const unpriced = spend.byModelAll.filter(({ cost }) => cost === null).map(({ key }) => key);

  const [today = ''] = formatDateTime(getNow()).split(' ');
  const daily = useMemo(() => dailySpend(spend.daily, scope, today), [spend.daily, scope, today]);

  if (spend.byModelAll.length === 0) {
    return (
      <Part name="spend" title="Spend">
        <Empty>The daemon has recorded no turns yet.</Empty>
      </Part>
    );
  }

  return (
    <Part name="spend" title="Spend">
      {unpriced.length > 0 && (
        <Caution className="mb-2">
          The daemon has no price for <bdi>{unpriced.join(', ')}</bdi>. Those turns are not counted
          here.
        </Caution>
      )}

      <div className="grid items-start gap-x-6 gap-y-4 @4xl:grid-cols-2">
        <div className="min-w-0">
          <h3 className={HEADING}>By day</h3>
          {daily.series.length > 0 ? (
            <StackedBars label="Spend by day" columnLabel="Day" format={formatUsd} {...daily} />
          ) : (
            <Empty>No turns in the last {CHARTED_DAYS} days.</Empty>
          )}
        </div>

        <div className="flex min-w-0 flex-col gap-3">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <Tabs
              label="Period"
              options={PERIODS}
              value={period}
              onChange={(value) => changeQueryString({ period: value === 'all' ? null : value })}
            />
            <p data-spend="total" className="font-bold">
              Total: {partial && usd !== null && 'at least '}
              {formatUsd(usd)}
            </p>
          </div>

          <Shares
            title="By project"
            buckets={projects.filter(({ key }) => scope.includes({ projectId: key }))}
            nameOf={scope.nameOf}
          />
          <Shares
            title={scope.projectId === null ? 'By model' : 'By model, across all projects'}
            buckets={models}
            nameOf={(model) => model}
          />
        </div>
      </div>
    </Part>
  );
}

interface SharesProps {
  title: string;
  buckets: SpendBucket[];
  nameOf: (key: string) => string;
}

function Shares({ title, buckets, nameOf }: SharesProps): ReactNode {
  const ranked = buckets.toSorted((one, other) => (other.cost ?? -1) - (one.cost ?? -1));
  const most = ranked[0]?.cost || 1;

  return (
    <div>
      <h3 className={HEADING}>{title}</h3>
      {ranked.length === 0 && <p className="text-muted">No turns.</p>}

      <ul aria-label={title} className="flex flex-col gap-1.5">
        {ranked.map(({ key, cost, turns, input, output }) => (
          <li key={key}>
            <p className="flex gap-3">
              <bdi className="truncate">{nameOf(key)}</bdi>
              <span className="min-w-0 flex-1 truncate text-muted">
                {plural(turns, 'turn')} · {formatCompact(input + output)} tokens
              </span>
              {formatUsd(cost)}
            </p>
            {cost !== null && (
              <div
                className="edged h-2 min-w-0.5 bg-control"
                style={{ width: `${(cost / most) * 100}%` }}
              />
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
