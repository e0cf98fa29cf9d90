import type { ReactNode } from 'react';
import { Link as RouteLink } from 'wouter';
import type { Link } from '../../model/link.ts';
import { useLiveRows } from '../../store/rows.ts';
import { useStorageStatus } from '../../store/storage.ts';
import { Status } from '../../ui/Status.tsx';

/** Why a source is not being heard. It stands below the view, so that its arrival moves nothing. */
export function Trouble(): ReactNode {
  const storageProblem = useStorageStatus((status) => status.problem);
  const troubled = useLiveRows('links').filter(isTroubled);

  if (troubled.length === 0 && storageProblem === null) return null;

  return (
    <RouteLink to="/settings" className="mx-2 block border-rule border-t py-1 sm:mr-1 sm:ml-8">
      {troubled.map((link) => (
        <Line key={link.key} failed={link.state === 'down'}>
          {link.name}: {link.problems[0]?.cause ?? 'not connected.'}{' '}
          <span className="text-text">{link.problems[0]?.remedy}</span>
        </Line>
      ))}
      {storageProblem && <Line failed={false}>{storageProblem}</Line>}
    </RouteLink>
  );
}

function isTroubled({ state, offers }: Link): boolean {
  return (
    state === 'down' || state === 'stalled' || (state === 'sign-in' && !offers.includes('sign-in'))
  );
}

function Line({ failed, children }: { failed: boolean; children: ReactNode }): ReactNode {
  return (
    <div>
      <Status signal={failed ? 'failed' : 'warning'}>
        <span className="line-clamp-1 lg:line-clamp-2">{children}</span>
      </Status>
    </div>
  );
}
