import { type ReactNode, useMemo } from 'react';
import type { TrendDay, Trends } from '../../../decisions/trends.ts';
import { useTrends } from '../../../store/reports.ts';
import { type ChartSeries, StackedBars } from '../../../ui/chart/index.ts';
import { Fetched } from '../../../ui/Fetched.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Caution, Empty } from '../../../ui/states.tsx';

type Measure = [key: Exclude<keyof TrendDay, 'day'>, label: string];

const OUTCOMES: Measure[] = [
  ['approved', 'Approved'],
  ['denied', 'Denied'],
  ['expired', 'Expired'],
  ['other', 'Other'],
];

const WAITS: Measure[] = [
  ['medianMs', 'Median'],
  ['p95Ms', 'p95'],
];

const UNITS = [
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export default function TrendCharts(): ReactNode {
  return (
    <Fetched query={useTrends()} what="the trends">
      {(trends) => <Charts {...trends} />}
    </Fetched>
  );
}

function Charts({ days, isCut, withheld }: Trends): ReactNode {
  const { columns, outcomes, waits } = useMemo(
    () => ({
      columns: days.map(({ day }) => day.slice('2026-'.length)),
      outcomes: seriesOf(days, OUTCOMES),
      waits: seriesOf(days, WAITS),
    }),
    [days],
  );

  return (
    <div className="flex flex-col gap-2">
      {withheld && <Caution>Some requests are left out. {withheld}</Caution>}
      {isCut && (
        <Caution>
          There were too many requests to count. Earlier days are left out, and the first is
          incomplete.
        </Caution>
      )}

      {outcomes.some(({ values }) => values.some(Boolean)) ? (
        <>
          <h3 className="font-bold">Requests a day</h3>
          <StackedBars
            label="Requests a day"
            columnLabel="Day"
            columns={columns}
            series={outcomes}
            format={formatWhole}
          />
          <h3 className="font-bold">Time to a decision</h3>
          <StackedBars
            overlaid
            label="Time to a decision"
            columnLabel="Day"
            columns={columns}
            series={waits}
            format={formatWait}
          />
        </>
      ) : (
        <Empty>No request has closed in this time.</Empty>
      )}
    </div>
  );
}

function seriesOf(days: TrendDay[], measures: Measure[]): ChartSeries[] {
  return measures.map(([key, label]) => ({ key, label, values: days.map((day) => day[key]) }));
}

/** An axis may ask for half a request. */
function formatWhole(count: number | null): string {
  return count !== null && Number.isInteger(count) ? formatCount(count) : '';
}

function formatWait(ms: number | null): string {
  if (ms === null) return 'none';

  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ['ms', 1];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}
