import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import * as v from 'valibot';
import { type Deploys, deploysSchema } from '../decisions/deploys.ts';
import { type Trends, trendsSchema } from '../decisions/trends.ts';
import { useCredentials } from './credentials.ts';
import { requestApi } from './requests.ts';

/* What the server works out from its records. */

export function useDeploys(): UseQueryResult<Deploys> {
  return useReport('v1/deploys', deploysSchema, 5000);
}

export function useTrends(): UseQueryResult<Trends> {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return useReport(`v1/trends?${new URLSearchParams({ timeZone })}`, trendsSchema, 60_000);
}

/** The sign-in is part of the key, since it decides which records may be read. */
function useReport<Report>(
  route: string,
  schema: v.GenericSchema<unknown, Report>,
  refreshMs: number,
): UseQueryResult<Report> {
  const person = useCredentials(({ graymatter }) => graymatter?.identity.username);

  return useQuery({
    queryKey: [route, person],
    async queryFn({ signal }) {
      const response = await requestApi().open(route, { signal });
      return v.parse(schema, await response.json());
    },
    refetchInterval: refreshMs,
    gcTime: 0,
  });
}
