import { type Problem, partsOf, type Range, readNumber, total, withCommas } from './problem.ts';

/** Up to here a part is sieved in well under a second, and the sum is a safe integer. */
export const LARGEST_BOUND = 100_000_000;

const NUMBER = String.raw`(\d{1,3}(?:,\d{3})+|\d+)`;
const BETWEEN = new RegExp(String.raw`${NUMBER}\s*(?:and|to|through|[-–])\s*${NUMBER}`, 'i');
const UP_TO = new RegExp(String.raw`(up to|below|under|less than)\s+${NUMBER}`, 'i');

function readBounds(request: string): Range | undefined {
  const between = BETWEEN.exec(request);
  if (between) {
    const bounds = [readNumber(between[1]), readNumber(between[2])];
    return [Math.min(...bounds), Math.max(...bounds)];
  }

  const upTo = UP_TO.exec(request);
  if (!upTo) return undefined;

  const inclusive = upTo[1]?.toLowerCase() === 'up to';
  return [1, Math.max(1, readNumber(upTo[2]) - (inclusive ? 0 : 1))];
}

function sieve([from, to]: Range): { count: number; sum: number } {
  const composite = new Uint8Array(to - from + 1);

  for (let factor = 2; factor * factor <= to; factor += factor === 2 ? 1 : 2) {
    const first = Math.max(factor * factor, Math.ceil(from / factor) * factor);
    for (let multiple = first; multiple <= to; multiple += factor) composite[multiple - from] = 1;
  }

  const found = { count: 0, sum: 0 };
  for (let candidate = Math.max(2, from); candidate <= to; candidate++) {
    if (composite[candidate - from]) continue;
    found.count += 1;
    found.sum += candidate;
  }
  return found;
}

export function primeSum(request: string, partCount: number): Problem | undefined {
  const bounds = /\bprimes?\b/i.test(request) ? readBounds(request) : undefined;
  if (!bounds || bounds[1] > LARGEST_BOUND) return undefined;

  return {
    title: `Sum of the primes from ${bounds[0]} to ${bounds[1]}`,

    parts: partsOf(bounds, partCount, async (range) => {
      const { count, sum } = sieve(range);
      return `Primes found: ${withCommas(count)}\nSubtotal: ${withCommas(sum)}`;
    }),

    combine(results) {
      const subtotals = results.map((text) => readNumber(/Subtotal: ([\d,]+)/.exec(text)?.[1]));
      const working = subtotals.map(withCommas).join(' + ');
      return `The primes add up to ${withCommas(total(subtotals))}.\n\n${working}`;
    },
  };
}
