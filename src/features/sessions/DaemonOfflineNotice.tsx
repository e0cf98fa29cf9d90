import type { ReactNode } from 'react';
import { useLink } from '../../store/rows.ts';
import { Caution } from '../../ui/states.tsx';

/** While the daemon is not connected, says why, and what that means for the view. */
export function DaemonOfflineNotice({ consequence }: { consequence: string }): ReactNode {
  const link = useLink('swarmd');
  if (!link || link.state === 'live' || link.state === 'connecting') return null;

  return (
    <Caution className="my-2">
      The daemon is not connected, so {consequence}. {link.problems[0]?.cause}
    </Caution>
  );
}
