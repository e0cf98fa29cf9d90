import type { ReactNode } from 'react';
import type { Deploy } from '../../decisions/deploys.ts';
import { useNow } from '../../store/clock.ts';
import { formatAge, formatDateTime } from '../../ui/format.ts';
import type { Look } from '../../ui/Status.tsx';

export const ENDINGS: Record<Deploy['status'], Look> = {
  completed: { label: 'Completed', signal: 'done' },
  failed: { label: 'Failed', signal: 'failed' },
  canceled: { label: 'Canceled', signal: 'off' },
  started: { label: 'Started', signal: 'busy' },
  unreported: { label: 'No report', signal: 'unknown' },
};

export function describeApproval({ approvers, isClaimed }: Deploy): string {
  if (approvers === null) return 'Ran without approval';

  const names = approvers.join(', ') || 'someone unnamed';
  return isClaimed ? `Unverified approval, claimed by ${names}` : `Approved by ${names}`;
}

export function Ago({ at }: { at: number }): ReactNode {
  return (
    <span title={formatDateTime(at)} className="whitespace-nowrap">
      {formatAge(useNow() - at)} ago
    </span>
  );
}
