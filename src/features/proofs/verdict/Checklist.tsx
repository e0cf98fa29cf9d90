import type { ReactNode } from 'react';
import { CHECK_TITLES, CHECKS, type Check } from '../../../chio/checks.ts';
import type { Verdict } from '../../../chio/verdict.ts';
import { Shape } from '../../../ui/Status.tsx';

/** Not "passed": before a refusal, a clean check proves nothing. */
type Outcome = 'no fault found' | 'failed' | 'not run';

export function outcomeOf(check: Check, verdict: Verdict): Outcome {
  const position = CHECKS.indexOf(check);

  if (verdict.verdict === 'rejected') {
    if (check === verdict.refusal.check) return 'failed';
    return position < CHECKS.indexOf(verdict.refusal.check) ? 'no fault found' : 'not run';
  }

  // With no swarm claim to prove, the run ends before any artifact is loaded.
  return verdict.report === null && position >= CHECKS.indexOf('artifacts')
    ? 'not run'
    : 'no fault found';
}

export function Checklist({ verdict }: { verdict: Verdict }): ReactNode {
  // Ticks are green only in a verified bundle. Otherwise they show how far the run got.
  const tick = verdict.verdict === 'verified' ? 'text-good' : 'text-muted';

  return (
    <ol>
      {CHECKS.map((check) => {
        const outcome = outcomeOf(check, verdict);
        const title = CHECK_TITLES[check];

        return (
          <li
            key={check}
            data-check={check}
            data-outcome={outcome}
            className="flex items-center gap-2 border-rule border-b py-1"
          >
            {outcome === 'no fault found' && (
              <>
                <Shape signal="done" className={tick} />
                {title}
                <span className="sr-only">: no fault found</span>
              </>
            )}
            {outcome === 'failed' && (
              <>
                <Shape signal="failed" className="text-bad" />
                <b className="text-bad">{title}: failed</b>
              </>
            )}
            {outcome === 'not run' && (
              <>
                <Shape signal="off" className="text-muted" />
                <span className="text-muted">{title}: not run</span>
              </>
            )}
          </li>
        );
      })}
    </ol>
  );
}
