import * as v from 'valibot';

export const TREND_DAYS = 14;

const daySchema = v.object({
  /** As "2026-06-02", in the time zone that was asked for. */
  day: v.string(),
  approved: v.number(),
  denied: v.number(),
  expired: v.number(),
  other: v.number(),
  /** From arrival to the ruling. Null on a day when nobody decided anything. */
  medianMs: v.nullable(v.number()),
  p95Ms: v.nullable(v.number()),
});

export const trendsSchema = v.object({
  /** Oldest first. */
  days: v.array(daySchema),
  /** There were too many requests to count, so earlier days are left out and the first is partial. */
  isCut: v.boolean(),
  withheld: v.nullable(v.string()),
});

export type TrendDay = v.InferOutput<typeof daySchema>;
export type Trends = v.InferOutput<typeof trendsSchema>;
