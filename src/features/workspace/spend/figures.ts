import { type Spend, type SpendBucket, type Total, totalOf } from '../../../store/daemon/spend.ts';
import { type ChartSeries, MAX_SERIES } from '../../../ui/chart/index.ts';
import type { Scope } from '../scope.ts';

export type Period = 'today' | 'all';

export const CHARTED_DAYS = 30;

const DAY_MS = 24 * 60 * 60_000;

const dayLabel = new Intl.DateTimeFormat('en-US', {
  month: 'short',
  day: 'numeric',
  timeZone: 'UTC',
});

export function bucketsOf(
  spend: Spend,
  period: Period,
): Record<'projects' | 'models', SpendBucket[]> {
  return period === 'today'
    ? { projects: spend.byProjectToday, models: spend.byModelToday }
    : { projects: spend.byProjectAll, models: spend.byModelAll };
}

/** Any project that had turns may be the one that used a model with no price. */
export function spentIn(spend: Spend, period: Period, projectId: string | null): Total {
  const { projects, models } = bucketsOf(spend, period);
  const overall = totalOf(models);
  if (projectId === null) return overall;

  const own = projects.filter(({ key }) => key === projectId);
  return { usd: totalOf(own).usd, partial: overall.partial && own.length > 0 };
}

/**
 * A column for each recent day, and a series for each project, with the smallest taken together.
 * `today` is as "2026-06-02". The daemon's own date may be a day ahead of it.
 */
export function dailySpend(
  daily: Spend['daily'],
  scope: Scope,
  today: string,
): { columns: string[]; series: ChartSeries[] } {
  const lastDay = daily.reduce(
    (last, { day }) => Math.max(last, Date.parse(day)),
    Date.parse(today),
  );
  const times = Array.from(
    { length: CHARTED_DAYS },
    (_, index) => lastDay - (CHARTED_DAYS - 1 - index) * DAY_MS,
  );

  const rows = daily.filter((row) => scope.includes(row) && Date.parse(row.day) >= (times[0] ?? 0));

  const ranked = [...new Set(rows.map(({ projectId }) => projectId))]
    .map((id) => ({ id, own: rows.filter(({ projectId }) => projectId === id) }))
    .sort((one, other) => (totalOf(other.own).usd ?? 0) - (totalOf(one.own).usd ?? 0));

  function seriesOf(key: string, label: string, own: Spend['daily']): ChartSeries {
    const values = times.map(
      (time) => totalOf(own.filter(({ day }) => Date.parse(day) === time)).usd,
    );
    return { key, label, values };
  }

  const named = ranked.length > MAX_SERIES ? ranked.slice(0, MAX_SERIES - 1) : ranked;
  const series = named.map(({ id, own }) => seriesOf(id, scope.nameOf(id), own));
  const rest = ranked.slice(named.length).flatMap(({ own }) => own);

  if (rest.length > 0) series.push(seriesOf('others', 'Other projects', rest));
  return { columns: times.map((time) => dayLabel.format(time)), series };
}
