import { TREND_DAYS, type TrendDay, type Trends } from '../../src/decisions/trends.ts';
import type { DecisionState } from '../../src/model/decision.ts';
import type { ReaderOf } from '../decisions/backend.ts';
import type { RequestStore } from '../decisions/store.ts';

const DAY_MS = 86_400_000;

/** Each record is read to see who may read it, so the work must have an end. */
const MAX_COUNTED = 20_000;

type Counts = Pick<TrendDay, 'approved' | 'denied' | 'expired' | 'other'>;

const COLUMNS: Partial<Record<DecisionState, keyof Counts>> = {
  approved: 'approved',
  answered: 'approved',
  denied: 'denied',
  revoked: 'denied',
  expired: 'expired',
};

/** The closed requests that a person may read, by the day on which they closed. */
export async function countTrends(
  store: Pick<RequestStore, 'history'>,
  readerOf: ReaderOf,
  now: number,
  timeZone: string,
): Promise<Trends> {
  const dayOf = dayNamer(timeZone);
  const tallies = new Map(
    daysUpTo(dayOf(now)).map((day): [string, Counts & { waits: number[] }] => [
      day,
      { approved: 0, denied: 0, expired: 0, other: 0, waits: [] },
    ]),
  );

  // A day more than is shown, since a change of clocks makes some days longer.
  const from = now - (TREND_DAYS + 1) * DAY_MS;
  let withheld: string | null = null;
  let cutAt = '';
  let counted = 0;

  for await (const { record, position } of store.history({ closedOnly: true, from })) {
    const day = dayOf(position.sortedAt);
    const tally = tallies.get(day);
    if (tally === undefined) continue;

    if (++counted > MAX_COUNTED) {
      cutAt = day;
      break;
    }

    const reader = await readerOf(record);

    if (await reader.mayRead(record)) {
      const { state, ruling, arrivedAt } = record;

      tally[COLUMNS[state] ?? 'other'] += 1;
      if (ruling?.at != null) tally.waits.push(Math.max(ruling.at - arrivedAt, 0));
    } else {
      withheld ??= reader.withheld;
    }
  }

  const days = [...tallies]
    .filter(([day]) => day >= cutAt)
    .map(([day, { waits, ...counts }]) => ({
      day,
      ...counts,
      medianMs: percentile(waits, 50),
      p95Ms: percentile(waits, 95),
    }));

  return { days, isCut: cutAt !== '', withheld };
}

/** Swedish dates are written as ISO 8601 has them. Throws a RangeError for an unknown zone. */
export function dayNamer(timeZone: string): (at: number) => string {
  return new Intl.DateTimeFormat('sv-SE', { timeZone }).format;
}

function daysUpTo(today: string): string[] {
  return Array.from({ length: TREND_DAYS }, (_, index) =>
    new Date(Date.parse(today) - (TREND_DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

/** By nearest rank, so that it is always a wait that some request really had. */
function percentile(values: number[], percent: number): number | null {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? null;
}
