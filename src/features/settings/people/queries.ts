import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import type * as v from 'valibot';
import { accountSchema, teamSchema } from '../../../model/people.ts';
import { callServer } from '../../../store/server.ts';

/** So that a phone shows up in the list soon after it has scanned its code. */
const refetchInterval = 3000;

export type Account = v.InferOutput<typeof accountSchema>;
export type Team = v.InferOutput<typeof teamSchema>;

export function useAccount(): UseQueryResult<Account> {
  return useQuery({
    queryKey: ['people', 'me'],
    queryFn: () => callServer(accountSchema, 'GET', 'v1/me'),
    refetchInterval,
  });
}

export function useTeam(): UseQueryResult<Team> {
  return useQuery({
    queryKey: ['people', 'all'],
    queryFn: () => callServer(teamSchema, 'GET', 'v1/people'),
    refetchInterval,
  });
}

/** A change after which both lists are read again. */
export function usePeopleChange<Result, Input = void>(
  mutationFn: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();

  return useMutation({
    mutationFn,
    onSettled: () => void client.invalidateQueries({ queryKey: ['people'] }),
    // The cache must not hold on to a link.
    gcTime: 0,
  });
}

export function routeOf(name: string): string {
  return `v1/people/${encodeURIComponent(name)}`;
}
