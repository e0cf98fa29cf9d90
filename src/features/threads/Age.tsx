import type { ReactNode } from 'react';
import { useNow } from '../../store/clock.ts';
import { formatAge, formatDateTime } from '../../ui/format.ts';

export function Age({ at }: { at: number }): ReactNode {
  return (
    <span title={formatDateTime(at)} className="whitespace-nowrap">
      {formatAge(useNow() - at)} ago
    </span>
  );
}
