import type { ReactNode } from 'react';
import type { Check } from '../../../model/decision.ts';
import { plural } from '../../../ui/format.ts';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

/** The checks that failed, or could not be made. */
export function UnmetChecks({ checks }: { checks: Check[] }): ReactNode {
  const unmet = checks.filter(({ result }) => result !== 'pass');
  return unmet.length > 0 && <CheckList label="Guardrails not met" checks={unmet} />;
}

export function PassedChecks({ checks }: { checks: Check[] }): ReactNode {
  const passed = checks.filter(({ result }) => result === 'pass');
  if (passed.length === 0) return null;

  return (
    <details className="min-w-0 open:basis-full">
      <summary className="flex w-fit items-center max-sm:min-h-11">
        <Status signal="done">
          <span className="underline decoration-line underline-offset-4">
            {plural(passed.length, 'check')} passed
          </span>
        </Status>
      </summary>
      <CheckList label="Guardrails passed" checks={passed} />
    </details>
  );
}

function CheckList({ label, checks }: { label: string; checks: Check[] }): ReactNode {
  return (
    <ul aria-label={label} className="flex flex-col gap-0.5">
      {checks.map((check) => {
        const { signal, spoken } = verdictOf(check);

        return (
          <li key={check.label} data-check={check.result} className="relative flex">
            <Status signal={signal}>
              <span className={check.result === 'pass' ? 'sr-only' : 'font-bold'}>{spoken}: </span>
              <Revealed text={check.label} />
            </Status>
          </li>
        );
      })}
    </ul>
  );
}

function verdictOf({ result, binding }: Check): { signal: Signal; spoken: string } {
  if (result === 'pass') return { signal: 'done', spoken: 'Passed' };
  if (result === 'unknown') return { signal: 'unknown', spoken: 'Not known' };

  return { signal: binding ? 'failed' : 'warning', spoken: 'Failed' };
}
