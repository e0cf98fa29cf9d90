import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import * as v from 'valibot';
import { type StandingApproval, standingListSchema } from '../decisions/standing.ts';
import { queryClient } from './queryClient.ts';
import { requestApi } from './requests.ts';

const ROUTE = 'v1/standing-approvals';

/** One ends with its session, and no record of a request changes when it does. */
const REFRESH_MS = 3000;

export function useStandingApprovals(): UseQueryResult<StandingApproval[]> {
  return useQuery({
    queryKey: [ROUTE],
    async queryFn({ signal }) {
      const response = await requestApi().open(ROUTE, { signal });
      return v.parse(standingListSchema, await response.json()).items;
    },
    refetchInterval: REFRESH_MS,
  });
}

export function useRevokeStanding(id: string): UseMutationResult<unknown, Error, void> {
  return useMutation({
    mutationFn: () => requestApi().open(`${ROUTE}/${encodeURIComponent(id)}`, { method: 'DELETE' }),
    onSettled: () => queryClient.invalidateQueries({ queryKey: [ROUTE] }),
  });
}
