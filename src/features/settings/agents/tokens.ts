import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import * as v from 'valibot';
import { NO_REPLY } from '../../../model/action.ts';

const ROUTE = 'v1/agent-tokens';
const queryKey = [ROUTE];

const listSchema = v.object({
  items: v.array(
    v.object({ name: v.string(), owner: v.nullable(v.string()), createdAt: v.string() }),
  ),
});

const addedSchema = v.object({ name: v.string(), token: v.string() });
const errorSchema = v.object({ error: v.string() });

export type AgentEntry = v.InferOutput<typeof listSchema>['items'][number];
export type AddedAgent = v.InferOutput<typeof addedSchema>;

interface NewAgent {
  name: string;
  owner: string | null;
}

export function useAgentTokens(): UseQueryResult<AgentEntry[]> {
  return useQuery({ queryKey, queryFn: async () => (await call(listSchema, ROUTE)).items });
}

export function useAddAgent(): UseMutationResult<AddedAgent, Error, NewAgent> {
  const client = useQueryClient();

  return useMutation({
    mutationFn: (agent: NewAgent) =>
      call(addedSchema, ROUTE, { method: 'POST', body: JSON.stringify(agent) }),
    onSettled: () => client.invalidateQueries({ queryKey }),
    // The cache must not hold on to a token.
    gcTime: 0,
  });
}

export function useRemoveAgent(): UseMutationResult<unknown, Error, string> {
  const client = useQueryClient();

  return useMutation({
    mutationFn: (name: string) =>
      call(v.unknown(), `${ROUTE}/${encodeURIComponent(name)}`, { method: 'DELETE' }),
    onSettled: () => client.invalidateQueries({ queryKey }),
  });
}

async function call<Reply>(
  schema: v.GenericSchema<unknown, Reply>,
  route: string,
  init?: RequestInit,
): Promise<Reply> {
  const response = await fetch(route, init).catch(() => null);
  const body: unknown = await response?.json().catch(() => null);

  if (response?.ok) return v.parse(schema, body);
  throw new Error(v.is(errorSchema, body) ? body.error : NO_REPLY);
}
