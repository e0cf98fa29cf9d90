import * as v from 'valibot';
import { count, numberOrNull, text } from '../../../sessions/fields.ts';

const bucketSchema = v.object({
  key: text,
  cost: numberOrNull,
  /** Includes what was written to and read from the cache. */
  input: count,
  output: count,
  turns: count,
});

const buckets = v.array(bucketSchema);

export const spendSchema = v.object({
  byProjectToday: buckets,
  byProjectAll: buckets,
  byModelToday: buckets,
  byModelAll: buckets,
  /** The last 90 days, in the daemon's time zone. */
  daily: v.array(
    v.object({ day: v.pipe(v.string(), v.isoDate()), projectId: text, cost: numberOrNull }),
  ),
});

export type Spend = v.InferOutput<typeof spendSchema>;
export type SpendBucket = v.InferOutput<typeof bucketSchema>;

export interface Total {
  /** Null when there were turns and none has a price. */
  usd: number | null;
  /** Some turns have no price, so the true cost is more than `usd`. */
  partial: boolean;
}

/**
 * The daemon leaves unpriced turns out of a sum without saying so. They show only in the buckets
 * by model, so a total over those is the one that can tell whether it is whole.
 */
export function totalOf(rows: { cost: number | null }[]): Total {
  const costs = rows.flatMap(({ cost }) => cost ?? []);
  const partial = costs.length < rows.length;

  if (partial && costs.length === 0) return { usd: null, partial };
  return { usd: costs.reduce((sum, cost) => sum + cost, 0), partial };
}
