import type { Session, TokenCounts } from '../../model/session.ts';
import { formatUsd } from '../../ui/format.ts';

export function allTokens({ input, output, cacheWrite, cacheRead }: TokenCounts): number {
  return input + output + cacheWrite + cacheRead;
}

/** A sum that leaves out a session of unknown cost says so. */
export function describeCost(sessions: Session[]): string {
  const costs = sessions.flatMap(({ costUsd }) => costUsd ?? []);
  const sum = formatUsd(costs.reduce((total, cost) => total + cost, 0));

  if (costs.length === 0) return 'cost unknown';
  return costs.length < sessions.length ? `at least ${sum}` : sum;
}
