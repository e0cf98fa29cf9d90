import { type MutationState, useMutationState } from '@tanstack/react-query';
import type { Agent } from '../../model/agent.ts';
import type { Done } from '../../store/actions.ts';
import { useReadOnly } from '../../store/config.ts';
import { useAction } from '../../store/mutations.ts';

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

  const { mutate } = useAction(agent.source, { mutationKey });

  const latest = useMutationState<MutationState<Done>>({ filters: { mutationKey } }).at(-1);

  return {
    create:
      !readOnly && agent.offers.includes('create-record')
        ? () => mutate({ type: 'create-record', agentId: agent.id })
        : null,
    pending: latest?.status === 'pending',
    error: latest?.error?.message ?? null,
    recordId: latest?.data?.id ?? null,
  };
}
