import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { agentRoute, type DirectoryState } from '../../../model/agent.ts';
import type { RequestCard } from '../../../model/decision.ts';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

const DIRECTORY: Record<DirectoryState, { signal: Signal; text: string }> = {
  linked: { signal: 'done', text: 'In the directory' },
  'name-match': { signal: 'warning', text: 'Matches a directory record by name only' },
  'needs-agent': { signal: 'warning', text: 'No directory record' },
  unknown: { signal: 'unknown', text: 'Directory record unknown' },
};

/** Who asks, and on whose behalf. */
export function Asker({
  request,
  children,
}: {
  request: RequestCard;
  children?: ReactNode;
}): ReactNode {
  const { asker, parents, askerDirectory } = request;
  const directory = askerDirectory && DIRECTORY[askerDirectory];
  const name = <Revealed text={asker.name} />;

  return (
    <p className="wrap-anywhere flex flex-wrap gap-x-4 text-muted">
      <span>
        Asked by{' '}
        <bdi className="text-text">
          {asker.agentKey ? (
            <Link to={agentRoute(asker.agentKey)} className="link">
              {name}
            </Link>
          ) : (
            name
          )}
        </bdi>
        {parents.length > 0 && (
          <>
            , under <Revealed text={parents.join(' › ')} />
          </>
        )}
      </span>
      {directory && <Status signal={directory.signal}>{directory.text}</Status>}
      {children}
    </p>
  );
}
