import type { ReactNode } from 'react';
import { useNow } from '../../store/clock.ts';
import { formatAge, formatDateTime } from '../../ui/format.ts';

/** How long ago something was. Only this redraws as the seconds pass. */
export function Age({ of, suffix = '' }: { of: number | null; suffix?: string }): ReactNode {
  const now = useNow();
  if (of === null) return 'unknown';

  return (
    <span title={formatDateTime(of)} className="whitespace-nowrap">
      {formatAge(now - of) + suffix}
    </span>
  );
}
