import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Fact } from '../../../model/item.ts';
import { Status } from '../../../ui/Status.tsx';
import { Exact, Revealed } from '../../../ui/Verbatim.tsx';
import { saysWhere } from './arrange.ts';

/** Facts run on like words. A value moves whole to the next line before it is ever broken. */
export function FactList({ facts }: { facts: Fact[] }): ReactNode {
  if (facts.length === 0) return null;

  return (
    <dl className="flex flex-wrap gap-x-5 gap-y-0.5">
      {facts.map((fact) => (
        <div
          key={`${fact.label} ${fact.value}`}
          className={clsx('wrap-anywhere min-w-0', fact.warning && 'basis-full')}
        >
          <dt className="mr-1.5 inline text-muted">
            <Revealed text={fact.label} />
          </dt>
          <dd className="inline whitespace-pre-wrap">
            <bdi
              className={clsx(
                (fact.mono || fact.value.includes('\n')) && 'inline-block max-w-full align-top',
                fact.mono && 'font-mono',
                fact.warning && 'mr-3',
                saysWhere(fact) && 'font-bold',
              )}
            >
              <Exact text={fact.value} linked />
            </bdi>
            {fact.warning && (
              <Status signal="warning" className="align-top">
                {fact.warning}
              </Status>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
