import { type MutationState, useMutation, useMutationState } from '@tanstack/react-query';
import type { Agent } from '../../model/agent.ts';
import { act, type Done } from '../../store/actions.ts';
import { useReadOnly } from '../../store/config.ts';

export interface RecordCreation {
  /** Null if no record can be made from here. */
  create: (() => void) | null;
  pending: boolean;
  /** Why the last try failed. */
  error: string | null;
  recordId: string | null;
}

/** Makes an agent's directory record. Its row and its detail both see how that went. */
export function useCreateRecord(agent: Agent): RecordCreation {
  const mutationKey = ['create-record', agent.key];
  const readOnly = useReadOnly();

  const { mutate } = useMutation({
    mutationKey,
    mutationFn: () => act(agent.source, { type: 'create-record', agentId: agent.id }),
  });

  const latest = useMutationState<MutationState<Done>>({ filters: { mutationKey } }).at(-1);

  return {
    create: !readOnly && agent.offers.includes('create-record') ? () => mutate() : null,
    pending: latest?.status === 'pending',
    error: latest?.error?.message ?? null,
    recordId: latest?.data?.id ?? null,
  };
}
