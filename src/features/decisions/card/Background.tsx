import { lazy, type ReactNode, Suspense, useState } from 'react';
import { Link } from 'wouter';
import type { Decision } from '../../../model/decision.ts';
import { taskRoute } from '../../../model/task.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';

const ThreadEvents = lazy(() => import('./ThreadEvents.tsx'));

/** Caveats about what an answer does, and links to the request's context. */
export function Background({
  decision,
  dense,
}: {
  decision: Decision;
  dense?: boolean;
}): ReactNode {
  const { caveats, thread, place, taskKey, source } = decision;
  const [unfolded, setUnfolded] = useState(false);

  return (
    <>
      {caveats.length > 0 && (
        <p className="wrap-anywhere text-muted">
          <Revealed text={caveats.join(' ')} />
        </p>
      )}

      {!dense && (thread || place || taskKey) && (
        <div className="flex flex-wrap gap-x-4 *:content-center max-sm:*:min-h-11">
          {thread && (
            <button
              type="button"
              aria-expanded={unfolded}
              onClick={() => setUnfolded(!unfolded)}
              className="link"
            >
              {unfolded ? 'Hide events' : 'Earlier events'}
            </button>
          )}
          {place && (
            <Link to={place.route} className="link wrap-anywhere">
              {place.label}
            </Link>
          )}
          {taskKey && (
            <Link to={taskRoute(taskKey)} className="link">
              Task
            </Link>
          )}
        </div>
      )}

      <Suspense>{unfolded && thread && <ThreadEvents source={source} thread={thread} />}</Suspense>
    </>
  );
}
