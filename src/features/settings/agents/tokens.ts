import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import * as v from 'valibot';
import { callServer } from '../../../store/server.ts';

const ROUTE = 'v1/agent-tokens';
const queryKey = [ROUTE];

const listSchema = v.object({
  items: v.array(
    v.object({ name: v.string(), owner: v.nullable(v.string()), createdAt: v.string() }),
  ),
});

const addedSchema = v.object({ name: v.string(), token: v.string() });

export type AgentEntry = v.InferOutput<typeof listSchema>['items'][number];
export type AddedAgent = v.InferOutput<typeof addedSchema>;

interface NewAgent {
  name: string;
  owner: string | null;
}

export function useAgentTokens(): UseQueryResult<AgentEntry[]> {
  return useQuery({
    queryKey,
    queryFn: async () => (await callServer(listSchema, 'GET', ROUTE)).items,
  });
}

export function useAddAgent(): UseMutationResult<AddedAgent, Error, NewAgent> {
  const client = useQueryClient();

  return useMutation({
    mutationFn: (agent: NewAgent) => callServer(addedSchema, 'POST', ROUTE, agent),
    onSettled: () => client.invalidateQueries({ queryKey }),
    // The cache must not hold on to a token.
    gcTime: 0,
  });
}

export function useRemoveAgent(): UseMutationResult<unknown, Error, string> {
  const client = useQueryClient();

  return useMutation({
    mutationFn: (name: string) =>
      callServer(v.unknown(), 'DELETE', `${ROUTE}/${encodeURIComponent(name)}`),
    onSettled: () => client.invalidateQueries({ queryKey }),
  });
}
