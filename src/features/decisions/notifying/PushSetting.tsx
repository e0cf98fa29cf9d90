import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { pushBlockedBecause, pushSubscription, startPush, stopPush } from '../../../store/push.ts';
import { Check } from '../../../ui/fields.tsx';
import { Caution } from '../../../ui/states.tsx';

export function PushSetting(): ReactNode {
  const subscribed = useQuery({
    queryKey: ['push'],
    queryFn: async () => (await pushSubscription()) !== null,
  });

  const change = useMutation({
    mutationFn: (on: boolean) => (on ? startPush() : stopPush()),
    onSettled: () => subscribed.refetch(),
  });

  const blocked = pushBlockedBecause();
  const problem = blocked ?? change.error?.message;

  return (
    <>
      <Check
        label="Push to this device, even with no tab open"
        checked={change.isPending ? change.variables : (subscribed.data ?? false)}
        disabled={blocked !== null || change.isPending}
        onChange={(event) => change.mutate(event.target.checked)}
      />
      <div role="status">{problem && <Caution>Push cannot work. {problem}</Caution>}</div>
    </>
  );
}
