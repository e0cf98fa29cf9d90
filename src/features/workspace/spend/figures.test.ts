import { describe, expect, it } from 'vitest';
import { scopeOf } from '../scope.ts';
import { CHARTED_DAYS, dailySpend, spentIn } from './figures.ts';

const everything = scopeOf([], null);

describe('spend by day', () => {
  it('tells a day with no turns from a day whose cost is unknown', () => {
    const daily = [
      { day: '2025-01-01', projectId: 'a', cost: 99 },
      { day: '2026-02-27', projectId: 'a', cost: 2 },
      { day: '2026-02-27', projectId: 'a', cost: 1 },
      { day: '2026-03-01', projectId: 'a', cost: null },
    ];

    const { columns, series } = dailySpend(daily, everything, '2026-03-01');

    expect(columns).toHaveLength(CHARTED_DAYS);
    expect(columns.slice(-3)).toEqual(['Feb 27', 'Feb 28', 'Mar 1']);
    expect(series[0].values.slice(-3)).toEqual([3, 0, null]);
  });

  it("takes the smallest projects together, and reaches the daemon's date if that is ahead", () => {
    const daily = [1, 2, 3, 4, 5].map((cost) => ({
      day: '2026-03-02',
      projectId: `p${cost}`,
      cost,
    }));
    const { series } = dailySpend(daily, everything, '2026-03-01');

    expect(series.map(({ label, values }) => [label, values.at(-1)])).toEqual([
      ['p5', 5],
      ['p4', 4],
      ['p3', 3],
      ['Other projects', 3],
    ]);
  });
});

describe("a project's total", () => {
  it('may be short when any model has no price, unless the project had no turns', () => {
    const spend = {
      byProjectToday: [{ key: 'a', cost: 2 }],
      byModelToday: [{ cost: 2 }, { cost: null }],
    };

    expect(spentIn(spend, 'today', 'a')).toEqual({ usd: 2, partial: true });
    expect(spentIn(spend, 'today', 'b')).toEqual({ usd: 0, partial: false });
  });
});
