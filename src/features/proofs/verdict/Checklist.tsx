import type { ReactNode } from 'react';
import { CHECK_TITLES } from '../../../chio/checks.ts';
import { Shape } from '../../../ui/Status.tsx';
import type { Result } from '../workbench.ts';

export function Checklist({ result: { checks, verdict } }: { result: Result }): ReactNode {
  // Ticks are green only in a verified bundle. Otherwise they show how far the run got.
  const tick = verdict.verdict === 'verified' ? 'text-good' : 'text-muted';

  return (
    <ol>
      {checks.map(({ check, outcome }) => {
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
            {outcome === 'partly checked' && (
              <>
                <Shape signal="warning" className="text-attention" />
                {title}: partly checked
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
