import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isCurrent } from '../../model/link.ts';
import { useLoaded, useRows } from '../../store/rows.ts';
import { Caution, Empty, Loading } from '../../ui/states.tsx';

/** Names each source that is not connected, and what that means for the list below. */
export function StaleSources({ consequence }: { consequence: string }): ReactNode {
  return useRows('links')
    .filter(({ state }) => state !== 'live' && state !== 'connecting')
    .map(({ key, name, state }) => (
      <Caution key={key} className="mb-2">
        {name} {state === 'sign-in' ? 'needs a sign-in' : `is ${state}`}, so {consequence}.{' '}
        <Link to="/settings" className="link">
          See why
        </Link>
      </Caution>
    ));
}

/** Shown for an empty table. It says that there are none only if every source is connected. */
export function NothingYet({
  of,
  children,
}: {
  of: 'agents' | 'tasks';
  children: ReactNode;
}): ReactNode {
  const links = useRows('links');
  const loaded = [useLoaded('links'), useLoaded(of)].every(Boolean);

  // A long list is redrawn less often than its table changes, so it may not have the first rows yet.
  const hasRows = useRows(of).length > 0;

  if (
    !loaded ||
    hasRows ||
    links.some(
      ({ state, catchingUp }) => state === 'connecting' || (state === 'live' && catchingUp),
    )
  ) {
    return <Loading>Loading {of}</Loading>;
  }

  if (links.length === 0) {
    return (
      <Empty>
        No source is connected.{' '}
        <Link to="/settings" className="link">
          Connect one
        </Link>
      </Empty>
    );
  }

  return <Empty>{links.every(isCurrent) ? children : `No ${of} are known.`}</Empty>;
}
