import { useQuery } from '@tanstack/react-query';
import { route } from '../../sources/swarmd/rest/client.ts';
import { spendSchema, type Total, totalOf } from '../../sources/swarmd/rest/spend.ts';
import { polled } from './client.ts';

export type { Spend, SpendBucket } from '../../sources/swarmd/rest/spend.ts';
export { type Total, totalOf };

const SPEND_REFRESH_MS = 15_000;

/** What has been spent since the daemon's midnight, or null while that is not known. */
export function useSpendToday(): Total | null {
  const spend = useQuery({
    ...polled(route(['spend']), spendSchema),
    refetchInterval: SPEND_REFRESH_MS,
  });

  return spend.isSuccess ? totalOf(spend.data.byModelToday) : null;
}
