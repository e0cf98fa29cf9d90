import { type ReactNode, useMemo } from 'react';
import type { Check, RequestCard } from '../../../model/decision.ts';
import { lookAlikeWarnings } from '../../../ui/lookAlikes.ts';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { arrange } from './arrange.ts';
import { Exhibits } from './Exhibits.tsx';
import { FactList } from './FactList.tsx';
import { requestText } from './requestText.ts';

/** What is asked, whole. A card and the history draw it with the same code. */
export function RequestBody({
  request,
  dense,
}: {
  request: RequestCard;
  dense?: boolean;
}): ReactNode {
  const { exhibits, facts } = arrange(request);
  const { checks } = request;
  const lookAlikes = useMemo(() => lookAlikeWarnings(requestText(request)), [request]);

  return (
    <>
      <Exhibits exhibits={exhibits} />
      {lookAlikes.map((warning) => (
        <Caution key={warning}>{warning}</Caution>
      ))}
      <FactList facts={facts} dense={dense} />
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
