import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { route } from '../../sources/swarmd/rest/client.ts';
import { spendSchema, type Total, totalOf } from '../../sources/swarmd/rest/spend.ts';
import { polled } from './client.ts';

export type { Spend, SpendBucket } from '../../sources/swarmd/rest/spend.ts';
export { type Total, totalOf };

const SPEND_REFRESH_MS = 15_000;

/** What has been spent since the daemon's midnight. It has no data where there is no daemon. */
export function useSpendToday(): UseQueryResult<Total> {
  return useQuery({
    ...polled(route(['spend']), spendSchema),
    select: (spend) => totalOf(spend.byModelToday),
    refetchInterval: SPEND_REFRESH_MS,
  });
}
