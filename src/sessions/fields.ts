import * as v from 'valibot';

// The daemon stores some of what it is sent without checking it, and each release adds fields. So
// only what identifies a row is required, and any other field that is odd reads as missing.

export const text = v.fallback(v.string(), '');
export const textOrNull = v.fallback(v.nullable(v.string()), null);
export const texts = v.fallback(v.array(v.string()), []);
export const count = v.fallback(v.number(), 0);
export const numberOrNull = v.fallback(v.nullable(v.number()), null);
export const flag = v.fallback(v.boolean(), false);
export const sequenceNumber = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** Epoch milliseconds, from the daemon's ISO text or from our own journal. */
export const time = v.union([v.number(), v.pipe(v.string(), v.transform(Date.parse), v.number())]);
export const timeOrNull = v.fallback(v.nullable(time), null);
