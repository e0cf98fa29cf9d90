import { useQuery } from '@tanstack/react-query';
import * as v from 'valibot';
import { spendSchema, type Total, totalOf } from '../../sources/swarmd/rest/spend.ts';
import { getConfig } from '../connection.ts';
import { callServer } from '../server.ts';

export type { Spend, SpendBucket } from '../../sources/swarmd/rest/spend.ts';
export { type Total, totalOf };

const SPEND_REFRESH_MS = 15_000;

/** Numbers alone are kept of the reply, so nothing in it needs masking. */
const todaySchema = v.pipe(
  v.pick(spendSchema, ['byModelToday']),
  v.transform(({ byModelToday }) => totalOf(byModelToday)),
);

/** What has been spent since the daemon's midnight, or null while that is not known. */
export function useSpendToday(): Total | null {
  const rest = getConfig().swarmd?.rest.replace(/\/?$/, '/');

  const spend = useQuery({
    queryKey: ['swarmd', 'spent today'],
    queryFn: () => callServer(todaySchema, 'GET', `${rest}v1/spend`),
    enabled: rest !== undefined,
    refetchInterval: SPEND_REFRESH_MS,
  });

  return spend.isSuccess ? spend.data : null;
}
