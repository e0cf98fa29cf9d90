import type { ReactNode } from 'react';
import { Link as RouteLink } from 'wouter';
import type { Link } from '../../model/link.ts';
import { useLiveRows } from '../../store/rows.ts';
import { useStorageStatus } from '../../store/storage.ts';
import { Status } from '../../ui/Status.tsx';

/** Connection and storage problems. It is below the view, so that it moves nothing when it appears. */
export function ProblemBanner(): ReactNode {
  const storageProblem = useStorageStatus((status) => status.problem);
  const failing = useLiveRows('links').filter(hasProblem);

  if (failing.length === 0 && storageProblem === null) return null;

  return (
    <RouteLink to="/settings" className="mx-2 block border-rule border-t py-1 sm:mr-1 sm:ml-8">
      {failing.map((link) => (
        <Line key={link.key} failed={link.state === 'down'}>
          {link.name}: {link.problems[0]?.cause ?? 'not connected.'}{' '}
          <span className="text-text">{link.problems[0]?.remedy}</span>
        </Line>
      ))}
      {storageProblem && <Line failed={false}>{storageProblem}</Line>}
    </RouteLink>
  );
}

function hasProblem({ state, offers }: Link): boolean {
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
