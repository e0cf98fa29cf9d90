import type { Problem } from './problem.ts';

const SUM = /what(?: is|'s|’s)\s+(\d{1,30})\s*([-+*×])\s*(\d{1,30})\s*(?:\?|\.?$)/im;

function calculate(left: bigint, operator: string, right: bigint): bigint {
  if (operator === '+') return left + right;
  if (operator === '-') return left - right;
  return left * right;
}

/** The smoke test: one part, so nothing to divide and nothing to claim. */
export function arithmetic(request: string): Problem | undefined {
  const [, left, operator, right] = SUM.exec(request) ?? [];
  if (!left || !operator || !right) return undefined;

  const expression = `${left} ${operator} ${right}`;
  const solve = async (): Promise<string> => `${calculate(BigInt(left), operator, BigInt(right))}`;

  return {
    title: `What is ${expression}?`,
    parts: [{ label: expression, solve }],
    combine: ([result = '']) => `${expression} = ${result.split('\n').at(-1)}`,
  };
}
