import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Check, Request } from '../../../model/decision.ts';
import type { Fact } from '../../../model/item.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Exhibits } from './Exhibits.tsx';

/** What is asked, whole. A card and the history draw it with the same code. */
export function RequestBody({ request, dense }: { request: Request; dense?: boolean }): ReactNode {
  const { exhibits, facts, criteria, checks } = request;
  const acceptance = criteria.map((value, index) => ({
    label: criteria.length > 1 ? `Criterion ${index + 1}` : 'Criterion',
    value,
  }));

  return (
    <>
      <Exhibits exhibits={exhibits} />
      {dense ? (
        <RunOnFacts facts={[...facts, ...acceptance]} />
      ) : (
        <Facts facts={[...facts, ...acceptance]} />
      )}
      {checks.length > 0 && (
        <ul aria-label="Guardrails" className="flex flex-col gap-0.5">
          {checks.map((check) => (
            <CheckLine key={check.label} check={check} />
          ))}
        </ul>
      )}
    </>
  );
}

function RunOnFacts({ facts }: { facts: Fact[] }): ReactNode {
  if (facts.length === 0) return null;

  return (
    <dl className="flex flex-wrap gap-x-4">
      {facts.map(({ label, value, mono, warning }) => (
        <div key={`${label} ${value}`} className="wrap-anywhere min-w-0">
          <dt className="inline text-muted">{label} </dt>
          <dd className="inline">
            <bdi className={clsx(mono && 'font-mono')}>
              <Revealed text={value} />
            </bdi>{' '}
            {warning && <Status signal="warning">{warning}</Status>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function CheckLine({ check }: { check: Check }): ReactNode {
  const { signal, spoken } = verdictOf(check);

  return (
    <li data-check={check.result} className="relative flex">
      <Status signal={signal}>
        <span className={check.result === 'pass' ? 'sr-only' : 'font-bold'}>{spoken}: </span>
        <Revealed text={check.label} />
      </Status>
    </li>
  );
}

function verdictOf({ result, binding }: Check): { signal: Signal; spoken: string } {
  if (result === 'pass') return { signal: 'done', spoken: 'Passed' };
  if (result === 'unknown') return { signal: 'unknown', spoken: 'Not known' };

  return { signal: binding ? 'failed' : 'warning', spoken: 'Failed' };
}
