import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Decision } from '../../../model/decision.ts';
import { taskRoute } from '../../../model/task.ts';
import { Explained } from '../../../ui/Explained.tsx';
import { lazy, Suspense } from '../../../ui/lazy.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { PassedChecks } from '../request/Checks.tsx';

const ThreadEvents = lazy(() => import('./ThreadEvents.tsx'));

/** One line for what seldom decides anything: passed checks, general caveats and links to context. */
export function Background({ decision }: { decision: Decision }): ReactNode {
  const { caveats, checks, thread, place, taskKey, source } = decision;
  const [unfolded, setUnfolded] = useState(false);

  // Settled once, so that the card does not grow when its request closes.
  const [isGeneral] = useState(() => hasGeneralCaveats(decision));
  const caveat = caveats.length > 0 && <Revealed text={caveats.join(' ')} />;

  return (
    <>
      {caveat && !isGeneral && <p className="wrap-anywhere text-muted">{caveat}</p>}

      <div className="flex flex-wrap items-center gap-x-4 *:content-center empty:hidden max-sm:*:min-h-11">
        <PassedChecks checks={checks} />
        {caveat && isGeneral && (
          <Explained meaning={caveat}>
            <Status signal="unknown">What an answer does</Status>
          </Explained>
        )}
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

      <Suspense>{unfolded && thread && <ThreadEvents source={source} thread={thread} />}</Suspense>
    </>
  );
}

/** These say the same on every card that can be answered. Other sources' are about the one request. */
function hasGeneralCaveats({ origin, choices }: Decision): boolean {
  return (origin === 'bus' || origin === 'valkyrai') && choices.length > 0;
}
