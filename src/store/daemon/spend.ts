import { useEffect, useState } from 'react';
import { route } from '../../sources/swarmd/rest/client.ts';
import { spendSchema, type Total, totalOf } from '../../sources/swarmd/rest/spend.ts';
import { daemon } from './connection.ts';

export type { Spend, SpendBucket } from '../../sources/swarmd/rest/spend.ts';
export { type Total, totalOf };

const SPEND_REFRESH_MS = 15_000;

/**
 * What has been spent since the daemon's midnight, or null while that is not known. It is not a
 * query, because the first view shows it and does not load TanStack Query.
 */
export function useSpendToday(): Total | null {
  const [total, setTotal] = useState<Total | null>(null);

  useEffect(() => {
    async function read(): Promise<void> {
      if (document.hidden) return;

      const reply = daemon().get(route(['spend']), spendSchema);
      setTotal(await reply.then((spend) => totalOf(spend.byModelToday)).catch(() => null));
    }

    const timer = setInterval(read, SPEND_REFRESH_MS);
    document.addEventListener('visibilitychange', read);
    void read();

    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', read);
    };
  }, []);

  return total;
}
